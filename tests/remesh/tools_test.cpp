#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/primitives.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/welded.h"
#include "moulage/remesh/extract.h"
#include "moulage/remesh/subdivide.h"
#include "moulage/remesh/symmetrize.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;
const Context context({.threads = 2});

TEST(BaseMeshes, AreClosedEvenSymmetricAndUnwrapped) {
  const struct {
    Mesh mesh;
    double volume, uv_area;
    int euler;
  } cases[] = {
      {make_cube({1, 2, 3}, 12), 6, 22 * std::pow((1.0 / 3 - 0.02) / 3, 2), 2},
      {make_cube(Vec3(0.3), 1), 0.027, 6 * std::pow(1.0 / 3 - 0.02, 2), 2},
      {make_cylinder(0.7, 2, 70), pi * 0.49 * 2, 0.98 * 0.48 + 2 * pi * 0.24 * 0.24, 2},
      {make_torus(1, 0.3, 150), 2 * pi * pi * 0.09, 1, 0},
  };
  for (const auto& each : cases) {
    const Shape shape(each.mesh);
    EXPECT_TRUE(shape.closed());
    EXPECT_EQ(shape.euler, each.euler);
    EXPECT_NEAR(shape.volume / each.volume, 1, 0.005);
    EXPECT_NEAR(uv_area(each.mesh) / each.uv_area, 1, 0.005);
    EXPECT_LT(shape.edge_at(1) / shape.edge_at(0), 2);
    for (int axis = 0; axis < 3; ++axis) EXPECT_TRUE(is_symmetric(each.mesh, axis));
  }
  for (int segments = 3; segments < 30; ++segments) {
    EXPECT_TRUE(Shape(make_cylinder(1, 0.01, segments)).closed());
    EXPECT_TRUE(Shape(make_torus(1, 0.01, segments)).closed());
  }
  const Mesh plane = make_plane({2, 1}, 8);
  EXPECT_EQ(plane.face_count(), 32u);
  EXPECT_DOUBLE_EQ(uv_area(plane), 1);
  EXPECT_EQ(with_normals(plane, context).find(attribute::normal)->row(0)[1], 1);
}

TEST(Subdivide, FollowsTheRulesOfEachScheme) {
  const Mesh cube = subdivided(make_cube(Vec3(2), 1), {}, context);
  ASSERT_EQ(cube.vertex_count(), 26u);
  EXPECT_LT(distance(abs(cube.positions[0]), Vec3(5.0 / 9)), 1e-15);

  const double beta = 5.0 / 8 - std::pow(3.0 / 8 + std::cos(2 * pi / 5) / 4, 2);
  const Mesh ball = subdivided(make_icosphere(1, 0), {Subdivision::Loop}, context);
  EXPECT_EQ(ball.face_count(), 80u);
  EXPECT_NEAR(length(ball.positions[0]), 1 - beta + beta / std::sqrt(5), 1e-15);

  for (const Mesh& mesh : {make_icosphere(1, 0), make_cylinder(1, 1, 8)}) {
    const Shape flat(subdivided(mesh, {Subdivision::Flat, 2}, context));
    EXPECT_NEAR(flat.volume, Shape(mesh).volume, 1e-12);
  }
}

TEST(Subdivide, KeepsSeamsClosedAndUvIslandsInPlace) {
  const Mesh split = split_at_seams(with_normals(make_cylinder(1, 2, 12), context), context);
  for (const Subdivision scheme :
       {Subdivision::CatmullClark, Subdivision::Loop, Subdivision::Flat}) {
    const Mesh fine = subdivided(split, {scheme, 2}, context);
    EXPECT_TRUE(Shape(fine).closed());
    EXPECT_NEAR(uv_area(fine), uv_area(split), 1e-6);
  }
}

TEST(Subdivide, CarriesMorphsSkinsMasksAndMaterials) {
  Mesh mesh = make_cube(Vec3(2), 2);
  mesh.set(positions_as("TARGET_0/POSITION", mesh));
  std::vector<float> joints, weights;
  for (const Vec3& p : mesh.positions) {
    const float up = (p.y + 1) / 2;
    mesh.mask.edit().push_back(up);
    // The same two joints, but not in the same places.
    joints.insert(joints.end(), {p.x > 0 ? 7.f : 3.f, p.x > 0 ? 3.f : 7.f, 0, 0});
    weights.insert(weights.end(), {p.x > 0 ? up : 1 - up, p.x > 0 ? 1 - up : up, 0, 0});
  }
  mesh.set({"JOINTS_0", Domain::Vertex, 4, joints, Transfer::Skin});
  mesh.set({"WEIGHTS_0", Domain::Vertex, 4, weights, Transfer::Skin});
  for (uint32_t face = 0; face < 24; ++face) mesh.face_materials.edit().push_back(face < 4);

  const Mesh fine = subdivided(split_at_seams(mesh, context), {.levels = 2}, context);
  EXPECT_EQ(std::ranges::count(fine.face_materials, 1u), 64);
  for (size_t v = 0; v < fine.vertex_count(); ++v) {
    const double up = (fine.positions[v].y + 1) / 2;
    EXPECT_LT(distance(vec3_at(*fine.find("TARGET_0/POSITION"), v), fine.positions[v]), 1e-6);
    EXPECT_NEAR(fine.mask[v], up, 1e-14);
    const float first = fine.find("WEIGHTS_0")->row(v)[0];
    EXPECT_NEAR(fine.find("JOINTS_0")->row(v)[0] == 7 ? first : 1 - first, up, 1e-6);
  }
}

TEST(Subdivide, SurvivesFinsAndDegenerateFaces) {
  Mesh mesh{
      .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, 0}, {5, 5, 5}},
      .corners = {0, 1, 2, 0, 1, 3, 0, 1, 4, 0, 5, 1, 0, 1, 2},
      .lines = {2, 6}};
  mesh.set(positions_as(attribute::color, mesh));
  for (const Subdivision scheme : {Subdivision::CatmullClark, Subdivision::Loop}) {
    const Mesh fine = subdivided(mesh, {scheme, 2}, context);
    validate(fine);
    EXPECT_EQ(fine.positions[fine.lines[1]], Vec3(5));
  }
}

TEST(Subdivide, RefusesWhatCannotFitAndNamesWhatCan) {
  const Mesh ball = make_icosphere(1, 2);
  EXPECT_ERROR("use at most 2", subdivided(ball, {.levels = 12, .memory = 1e6}, context));
}

TEST(Symmetrize, CutsAndWeldsAnExactMirrorImage) {
  const Mat4 pose = Pose{.position = {0.3, 0.3, 0.3}, .rotation = {10, 20, 30}}.matrix();
  Mesh ball = transformed(make_icosphere(1, 4), pose);
  ball.set(positions_as(attribute::color, ball));
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool positive : {true, false}) {
      const Mesh both = symmetrized(ball, {axis, positive}, context);
      const Shape shape(both);
      const double cap = positive ? 1.3 : 0.7;
      EXPECT_TRUE(shape.closed());
      EXPECT_TRUE(is_symmetric(both, axis));
      EXPECT_NEAR(shape.volume, 2 * pi * cap * cap * (3 - cap) / 3, 0.02);
      for (size_t v = 0; v < both.vertex_count(); ++v) {
        ASSERT_LT(distance(abs(vec3_at(both.attributes[0], v)), abs(both.positions[v])), 0.005);
      }
    }
  }
}

TEST(Symmetrize, KeepsSeamsClosedAndASymmetricMeshAsItIs) {
  const Mesh cube = make_cube(Vec3(1), 4);
  EXPECT_EQ(symmetrized(cube, {}, context).vertex_count(), cube.vertex_count());
  const Mat4 pose = Pose{.rotation = {10, 20, 30}}.matrix();
  const Mesh split = split_at_seams(with_normals(transformed(cube, pose), context), context);
  const Shape shape(welded(symmetrized(split, {}, context), context));
  EXPECT_TRUE(shape.closed());
  EXPECT_NEAR(shape.volume, 1, 0.01);
  EXPECT_ERROR("no faces on the +x side",
               symmetrized(transformed(cube, Pose{{-2, 0, 0}}.matrix()), {}, context));
}

Mesh ball_masked_above(double height) {
  Mesh ball = make_icosphere(1, 4);
  for (const Vec3& p : ball.positions) ball.mask.edit().push_back(p.y > height);
  return ball;
}

TEST(Extract, CutsACleanBorderFromAJaggedMask) {
  const Mesh cap = extract_masked(ball_masked_above(0.3), {.offset = 0.1}, context);
  const Shape shape(cap);
  EXPECT_TRUE(shape.manifold);
  EXPECT_EQ(shape.euler, 1);
  EXPECT_TRUE(cap.mask.empty());
  EXPECT_NEAR(shape.area, 2 * pi * 0.7 * 1.21, 0.1);
  EXPECT_GT(shape.edge_at(0), 0.15 * shape.edge_at(0.5));
  for (const Vec3& p : cap.positions) EXPECT_NEAR(length(p), 1.1, 0.002);

  // The rim of a thin shell measures the border, which is barely longer than the circle.
  const Shape shell(
      extract_masked(ball_masked_above(0.3), {.offset = 0.1, .thickness = 1e-4}, context));
  const double border = (shell.area - shape.area * (1 + std::pow(1.1001 / 1.1, 2))) / 1e-4;
  EXPECT_NEAR(border / (2 * pi * 1.1 * std::sqrt(1 - 0.09)), 1, 0.02);
}

TEST(Extract, ThicknessMakesAClosedShell) {
  const Shape shape(extract_masked(ball_masked_above(0.3), {.thickness = 0.1}, context));
  EXPECT_TRUE(shape.closed());
  EXPECT_EQ(shape.euler, 2);
  EXPECT_NEAR(shape.volume, 2 * pi * 0.7 * (1.331 - 1) / 3, 0.01);
  EXPECT_ERROR("nothing is masked", extract_masked(ball_masked_above(2), {}, context));
}

}  // namespace
}  // namespace moulage
