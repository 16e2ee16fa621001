#include "moulage/remesh/voxel_remesh.h"

#include <random>

#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;
const Context context({.threads = 2});
constexpr double ball_volume = 4 * pi / 3;

Mesh remesh(const Mesh& mesh, double voxel_size) {
  return voxel_remesh(mesh, {voxel_size}, context);
}

Mesh ball_at(const Vec3& centre) {
  return transformed(make_icosphere(1, 4), Pose{centre}.matrix());
}

Mesh ball_where(FunctionRef<bool(const Vec3&)> keep) {
  const Mesh ball = make_icosphere(1, 5);
  std::vector<uint32_t> faces;
  for (uint32_t face = 0; face < ball.face_count(); ++face) {
    if (keep(ball.positions[ball.corners[3 * face]])) faces.push_back(face);
  }
  return select_faces(ball, faces);
}

TEST(VoxelRemesh, HugsASphereWithEvenSymmetricQuads) {
  constexpr double voxel = 0.05;
  const Mesh mesh = remesh(make_icosphere(1, 6), voxel);
  const Shape shape(mesh);
  EXPECT_TRUE(shape.closed());
  EXPECT_EQ(shape.euler, 2);
  EXPECT_GT(shape.edge_at(0), 0.4 * voxel);
  EXPECT_LT(shape.edge_at(1), 1.4 * voxel);
  for (const Vec3& p : mesh.positions) ASSERT_NEAR(length(p), 1, 0.02 * voxel);
  for (int axis = 0; axis < 3; ++axis) EXPECT_TRUE(is_symmetric(mesh, axis, 1e-4));
}

TEST(VoxelRemesh, KeepsABoxSharpEvenWhereItPassesThroughNodes) {
  for (const double size : {1.0, 1.0625, 1.03}) {
    for (const Vec3 turn : {Vec3(0), Vec3(45, 0, 0), Vec3(10, 20, 30)}) {
      const Mesh box = transformed(make_cube(Vec3(size), 1), Pose{.rotation = turn}.matrix());
      const Shape shape(remesh(box, 0.0625));
      EXPECT_TRUE(shape.closed());
      EXPECT_EQ(shape.euler, 2);
      EXPECT_NEAR(shape.volume / std::pow(size, 3), 1, 0.005) << size << " " << turn.x;
    }
  }
}

TEST(VoxelRemesh, MergesOverlapsWhicheverWayTheirFacesPoint) {
  Mesh other = ball_at({1, 0, 0});
  std::ranges::reverse(other.corners.edit());
  const Mesh parts[] = {ball_at(Vec3(0)), ball_at(Vec3(0)), other, make_cube(Vec3(0.5), 1)};
  Mesh tangle = make_icosphere(1, 4);
  for (size_t c = 0; c < tangle.corners.size(); c += 9) {
    std::swap(tangle.corners.edit()[c], tangle.corners.edit()[c + 1]);
  }
  const Shape pair(remesh(joined(parts), 0.06));
  EXPECT_TRUE(pair.closed());
  EXPECT_EQ(pair.euler, 2);
  EXPECT_NEAR(pair.volume, 2 * ball_volume - 5 * pi / 12, 0.03);
  EXPECT_NEAR(Shape(remesh(tangle, 0.06)).volume, ball_volume, 0.02);
  EXPECT_EQ(Shape(remesh(make_torus(1, 0.3, 48), 0.06)).euler, 0);
}

TEST(VoxelRemesh, ClosesHolesOfAnySize) {
  const Shape dome(remesh(ball_where([](const Vec3& p) { return p.x + p.y > 0; }), 0.05));
  EXPECT_TRUE(dome.closed());
  EXPECT_EQ(dome.euler, 2);
  EXPECT_NEAR(dome.volume, ball_volume / 2, pi * 0.05) << "the lid is within a voxel of the rim";

  const auto moth_eaten = [](const Vec3& p) {
    const bool slit = std::abs(p.y - 0.2 * std::sin(5 * p.x)) < 0.05 && p.z > -0.5;
    return !slit && std::sin(9 * p.x) * std::sin(9 * p.y) * std::sin(9 * p.z) < 0.5;
  };
  const Shape scan(remesh(ball_where(moth_eaten), 0.04));
  EXPECT_TRUE(scan.closed());
  EXPECT_EQ(scan.euler, 2);
  EXPECT_NEAR(scan.volume, ball_volume, 0.05);
}

TEST(VoxelRemesh, SealsCracksBetweenLooseTriangles) {
  const Mesh ball = make_icosphere(1, 3);
  std::mt19937 random(1);
  Mesh soup;
  for (const uint32_t vertex : ball.corners) {
    soup.corners.edit().push_back(soup.vertex_count());
    const Vec3 jitter{random() % 100, random() % 100, random() % 100};
    soup.positions.edit().push_back(ball.positions[vertex] + 1e-4 * (jitter - 50.0));
  }
  const Shape shape(remesh(soup, 0.05));
  EXPECT_TRUE(shape.closed());
  EXPECT_NEAR(shape.volume, Shape(ball).volume, 0.02);
}

TEST(VoxelRemesh, MakesAManifoldOfAnyTangleAtAnyThreadCount) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 12; ++trial) {
    // Odd trials put every vertex on a node, where each test is a tie.
    const int steps = trial % 2 == 1 ? 1 : 16;
    Mesh tangle;
    for (int i = 0; i < 40; ++i) {
      const Vec3 at{random() % (14 * steps), random() % (14 * steps), random() % (14 * steps)};
      tangle.positions.edit().push_back(at / static_cast<double>(steps) + 0.5);
    }
    for (int i = 0; i < 3 * 30; ++i) tangle.corners.edit().push_back(random() % 40);
    const Mesh mesh = remesh(tangle, 1);
    EXPECT_TRUE(Shape(mesh).closed()) << trial;
    EXPECT_EQ(mesh, voxel_remesh(tangle, {1}, Context({.threads = 1})));
  }
}

TEST(VoxelRemesh, CarriesWhatItCanAndSaysWhatItCannot) {
  Mesh mesh = make_torus(1, 0.4, 64);
  mesh.set(positions_as(attribute::color, mesh));
  for (const Vec3& p : mesh.positions) mesh.mask.edit().push_back(0.5 + p.y);
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    mesh.face_materials.edit().push_back(mesh.positions[mesh.corners[4 * face]].x > 0);
  }
  constexpr double voxel = 0.05;
  std::string warning;
  const Mesh result = voxel_remesh(
      mesh, {voxel}, Context({.on_warning = [&](std::string_view said) { warning = said; }}));
  validate(result);
  EXPECT_TRUE(contains(warning, "UVs"));
  EXPECT_EQ(result.attributes.size(), 1u);
  for (size_t v = 0; v < result.vertex_count(); ++v) {
    ASSERT_LT(distance(vec3_at(result.attributes[0], v), result.positions[v]), voxel);
    ASSERT_NEAR(result.mask[v], 0.5 + result.positions[v].y, voxel);
  }
  for (size_t face = 0; face < result.face_count(); ++face) {
    const double x = result.positions[result.corners[4 * face]].x;
    ASSERT_TRUE(std::abs(x) < 0.06 || result.material_of(face) == (x > 0));
  }
}

TEST(VoxelRemesh, WorksFarFromTheOrigin) {
  for (const Vec3& p : remesh(ball_at({1e4, -1e4, 0}), 0.1).positions) {
    ASSERT_NEAR(distance(p, {1e4, -1e4, 0}), 1, 0.005);
  }
}

TEST(VoxelRemesh, RefusesWhatCannotFitAndNamesASizeThatCan) {
  const Mesh ball = make_icosphere(1, 2);
  for (const double voxel : {1e-300, 0.01}) {
    EXPECT_ERROR("0.06 or more fits", voxel_remesh(ball, {voxel, 1e6}, context));
  }
  EXPECT_TRUE(Shape(voxel_remesh(ball, {0.06, 1e6}, context)).closed());
  EXPECT_ERROR("encloses nothing", remesh(ball, 5));
  EXPECT_ERROR("encloses nothing", remesh(make_plane({1, 1}, 4), 0.05));
}

TEST(VoxelRemesh, StopsWhenCancelled) {
  std::atomic<bool> cancel = false;
  const Context watched(
      {.cancel = &cancel, .on_progress = [&](auto, double done) { cancel = done > 0; }});
  EXPECT_THROW((void)voxel_remesh(make_icosphere(1, 2), {0.05}, watched), Cancelled);
}

}  // namespace
}  // namespace moulage
