#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/transfer.h"
#include "moulage/mesh/triangulate.h"
#include "tests/support/meshes.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;

const Context& context() {
  static const Context shared({.threads = 2});
  return shared;
}

Vec3 normal_at(const Mesh& mesh, size_t corner) {
  const float* row = mesh.at_corner(*mesh.find(attribute::normal), corner);
  return {row[0], row[1], row[2]};
}

TEST(Validate, NamesTheFault) {
  Mesh mesh = make_grid({1, 1}, 1, 1);
  mesh.corners.edit()[0] = 9;
  EXPECT_ERROR("uses vertex 9, but there are only 4", validate(mesh));
  mesh.positions.edit()[2].y = infinity;
  EXPECT_ERROR("vertex 2", validate(mesh));
}

TEST(Icosphere, IsClosedRoundAndSymmetric) {
  const Mesh sphere = make_icosphere(2, 3);
  const Shape shape(sphere);
  EXPECT_EQ(sphere.triangle_count(), 20 * 64);
  EXPECT_TRUE(shape.closed());
  EXPECT_NEAR(shape.volume / (4 * pi * 8 / 3), 1, 0.01);
  for (const Vec3& p : sphere.positions) ASSERT_NEAR(length(p), 2, 1e-15);
  for (int axis = 0; axis < 3; ++axis) EXPECT_TRUE(is_symmetric(sphere, axis));
}

TEST(Triangulate, CoversStarShapedOutlinesExactlyOnce) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const uint32_t sides = 4 + random.below(20);
    const Mat4 pose = Pose{.rotation = random_vector(random, 180)}.matrix();
    Mesh polygon{.face_starts = {0, sides}};
    for (uint32_t i = 0; i < sides; ++i) {
      const Vec3 direction(std::cos(2 * pi * i / sides), std::sin(2 * pi * i / sides), 0);
      polygon.positions.edit().push_back(transform_point(pose, direction * random.uniform(0.1, 1)));
      polygon.corners.edit().push_back(i);
    }
    const Mesh triangles = triangulated(polygon);
    ASSERT_EQ(triangles.face_count(), sides - 2);
    ASSERT_NEAR(Shape(triangles).area, length(area_sums(polygon)[0]) / 2, 1e-12);
  }
}

TEST(Weld, FindsTheFirstEqualPosition) {
  Random random(4);
  std::vector<Vec3> positions(50'000);
  for (Vec3& p : positions) p = round(random_vector(random, 12));  // Some of these are −0
  std::map<std::array<double, 3>, uint32_t> firsts;
  const std::vector<uint32_t> points = weld(positions, context());
  for (uint32_t i = 0; i < positions.size(); ++i) {
    const Vec3 p = positions[i];
    ASSERT_EQ(points[i], firsts.emplace(std::array{p.x, p.y, p.z}, i).first->second);
  }
}

TEST(SplitAtSeams, KeepsEveryCornersValueAndTheOldNumbers) {
  const Mesh cube = make_cube(Vec3(1), 3), split = split_at_seams(cube, context());
  ASSERT_EQ(split.find(attribute::uv)->domain, Domain::Vertex);
  EXPECT_GT(split.vertex_count(), cube.vertex_count());
  EXPECT_LE(split.vertex_count(), 6 * 16);
  EXPECT_TRUE(std::equal(cube.positions.begin(), cube.positions.end(), split.positions.begin()));
  for (size_t c = 0; c < cube.corners.size(); ++c) {
    EXPECT_EQ(split.positions[split.corners[c]], cube.positions[cube.corners[c]]);
    const float* uv = cube.at_corner(*cube.find(attribute::uv), c);
    EXPECT_TRUE(std::equal(uv, uv + 2, split.at_corner(*split.find(attribute::uv), c)));
  }
}

TEST(Normals, AreSharpPastTheCreaseAngleAndSmoothAcrossSeams) {
  Mesh cube = split_at_seams(make_cube(Vec3(1), 1), context());
  cube.crease_angle = 60;
  const Mesh sharp = with_normals(cube, context());
  cube.crease_angle = 100;
  const Mesh smooth = with_normals(cube, context());
  for (size_t c = 0; c < cube.corners.size(); ++c) {
    EXPECT_EQ(dot(abs(normal_at(sharp, c)), Vec3(1)), 1);
    EXPECT_NEAR(dot(normal_at(smooth, c), normalized(cube.positions[cube.corners[c]])), 1, 1e-6);
  }
}

TEST(Normals, OnlyUnusableStoredValuesAreReplaced) {
  Mesh sheet = make_grid({1, 1}, 1, 1);
  sheet.set({"NORMAL", Domain::Vertex, 3, {0, 0, 0, 2, 0, 0, NAN, 0, 0, 0, 1, 0}});
  EXPECT_EQ(with_normals(sheet, context()).find("NORMAL")->values,
            (Buffer<float>{0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0}));
}

TEST(Normals, TurnWithTheSurfaceAndKeepHardEdges) {
  Mesh cube = make_cube(Vec3(1), 2);
  cube.crease_angle = 30;
  cube = with_normals(cube, context());
  const Mesh turned = transformed(cube, Pose{.rotation = {20, 30, 40}}.matrix());
  const Mesh result = moved(cube, turned.positions, context());
  for (size_t c = 0; c < cube.corners.size(); ++c) {
    EXPECT_NEAR(distance(normal_at(result, c), normal_at(turned, c)), 0, 1e-6);
  }
}

TEST(Transformed, AMirrorLeavesTheFrontOutside) {
  const Mesh sphere = with_normals(make_icosphere(1, 2), context());
  const Mesh mirrored = transformed(sphere, Pose{.scale = {-2, 1, 1}}.matrix());
  EXPECT_NEAR(Shape(mirrored).volume, 2 * Shape(sphere).volume, 1e-12);
  EXPECT_GT(dot(normal_at(mirrored, 0), mirrored.positions[mirrored.corners[0]]), 0);
}

TEST(Parts, JoiningAndSelectingUndoEachOther) {
  const Mesh parts[] = {make_icosphere(1, 0), make_cube(Vec3(1), 2)};
  const Mesh both = joined(parts);
  validate(both);
  std::vector<uint32_t> faces(parts[1].face_count());
  std::iota(faces.begin(), faces.end(), 20);
  Mesh cube = select_faces(both, faces);
  cube.crease_angle = parts[1].crease_angle;
  EXPECT_EQ(cube, parts[1]);
}

TEST(Transfer, MergesSkinWeightsByJointAndBlendsTheRest) {
  const Attribute attributes[] = {{"JOINTS_0", Domain::Vertex, 2, {}, Transfer::Skin},
                                  {"WEIGHTS_0", Domain::Vertex, 2, {}, Transfer::Skin},
                                  {"_ID", Domain::Vertex, 1, {}, Transfer::Nearest},
                                  {"_HEAT", Domain::Vertex, 1, {}}};
  const float a[] = {3, 7, 0.5, 0.5, 10, 4}, b[] = {7, 9, 0.75, 0.25, 20, 8};
  const RowLayout::Share shares[] = {{a, 0.25}, {b, 0.75}};
  std::vector<float> row(6);
  RowLayout(attributes, Domain::Vertex).blend(shares, row.data());
  EXPECT_EQ(row, (std::vector<float>{7, 9, 11.0f / 14, 3.0f / 14, 20, 7}));
}

}  // namespace
}  // namespace moulage
