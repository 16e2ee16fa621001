#include "moulage/sculpt/detail.h"

#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/sculpt/strokes.h"
#include "moulage/spatial/queries.h"
#include "tests/sculpt/fixture.h"

namespace moulage::sculpt {
namespace {

using namespace test;

Mesh detailed(const Mesh& mesh, const Vec3& center, double radius, double detail) {
  Clay clay(mesh);
  apply_detail(clay.live, {}, {&center, 1}, radius, detail, clay.context);
  expect_current(clay.live);
  return clay.mesh();
}

/// The faces whose every corner passes the test.
template <class Test>
Mesh faces_where(const Mesh& mesh, const Test& passes) {
  std::vector<uint32_t> faces;
  for (uint32_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    if (std::all_of(&mesh.corners[face.begin], mesh.corners.data() + face.end, passes))
      faces.push_back(index);
  }
  return select_faces(mesh, faces);
}

Shape shape_within(const Mesh& mesh, const Vec3& center, double radius) {
  return Shape(
      faces_where(mesh, [&](uint32_t v) { return distance(mesh.positions[v], center) < radius; }));
}

TEST(Detail, OneDabInsideOneHugeFaceReachesTheLength) {
  const Mesh cube = make_cube(Vec3(2), 1), result = detailed(cube, {0.5, -0.2, 1}, 0.2, 0.01);
  const Shape shape(result), under = shape_within(result, {0.5, -0.2, 1}, 0.2);
  EXPECT_TRUE(shape.closed());
  EXPECT_NEAR(shape.volume, 8, 1e-10);
  EXPECT_NEAR(uv_area(result), uv_area(cube), 1e-6);
  EXPECT_GT(under.area, 0.9 * pi * 0.04);
  EXPECT_LE(under.edge_at(1), 0.01);
  EXPECT_GT(under.edge_at(0), shortest_edge_share * 0.01);
  EXPECT_LT(result.triangle_count(), 12'000);
}

TEST(Detail, DoesNotMultiplySlivers) {
  // Two metres long, of 800 triangles that are each a millimetre wide.
  const Mesh strips = transformed(make_plane({1, 400}, 400), Pose{.scale = {2, 1, 0.001}}.matrix());
  const Mesh result = detailed(strips, {0, 0, 0}, 0.1, 0.02);
  EXPECT_NEAR(Shape(result).area, 0.8, 1e-10);
  EXPECT_LE(shape_within(result, {0, 0, 0}, 0.1).edge_at(1), 0.02);
  EXPECT_LT(result.triangle_count(), 6'000);
}

TEST(Detail, IsMeasuredInTheWorld) {
  const Mat4 matrix = Pose{.scale = {5, 1, 1}}.matrix();
  const Mesh result =
      Clay(make_icosphere(1, 2), matrix).dab({}, {{0, 0, 1}, 0.5, 1e-9, 0.05}).mesh();
  const Shape under = shape_within(transformed(result, matrix), {0, 0, 1}, 0.5);
  EXPECT_LE(under.edge_at(1), 0.05);
  EXPECT_GT(under.edge_at(0.05), 0.02);
}

TEST(Detail, CoarsensAFineMeshAndKeepsItsBorder) {
  const Mesh fine = make_grid({2, 2}, 60, 60), result = detailed(fine, {0, 0, 0}, 2, 0.4);
  const Shape shape(result);
  EXPECT_TRUE(shape.manifold);
  EXPECT_LT(result.triangle_count(), fine.triangle_count() / 20);
  EXPECT_NEAR(shape.area, 4, 1e-12);
  EXPECT_LE(shape.edge_at(1), 0.4);
}

TEST(Detail, CarriesMaskUvsColoursAndMaterials) {
  const Context context;
  Mesh cube = make_cube(Vec3(2), 4);
  cube.set(positions_as(attribute::color, cube));
  for (const Vec3& p : cube.positions) cube.mask.edit().push_back((p.x + 1) / 3);
  for (size_t face = 0; face < cube.face_count(); ++face) {
    cube.face_materials.edit().push_back(cube.positions[cube.corners[4 * face]].y +
                                             cube.positions[cube.corners[4 * face + 2]].y >
                                         0);
  }
  for (const Mesh& mesh : {cube, split_at_seams(cube, context)}) {
    const Mesh result = detailed(detailed(mesh, {1, 0.3, 1}, 0.9, 0.07), {1, 0.5, 1}, 0.7, 0.4);
    const LiveSurface original(Surface(mesh, context), context);
    for (size_t v = 0; v < result.vertex_count(); ++v) {
      ASSERT_NEAR(result.mask[v], (result.positions[v].x + 1) / 3, 1e-15);
      ASSERT_NEAR(distance(vec3_at(*result.find(attribute::color), v), result.positions[v]), 0,
                  1e-6);
    }
    const Mesh triangles = triangulated(result);
    for (size_t face = 0; face < triangles.face_count(); ++face) {
      Vec3 middle(0);
      Vec2 uv(0);
      for (size_t c = 3 * face; c < 3 * face + 3; ++c) {
        middle += triangles.positions[triangles.corners[c]] / 3.0;
        const float* row = triangles.at_corner(*triangles.find(attribute::uv), c);
        uv += Vec2(row[0], row[1]) / 3.0;
      }
      const SurfaceHit hit = nearest_point(original, {}, middle).value();
      ASSERT_NEAR(distance(uv_at(original.surface(), hit).value(), uv), 0, 1e-6);
      ASSERT_EQ(triangles.face_materials[face], middle.y > 0);
    }
  }
}

TEST(Detail, LeavesFullyMaskedAndHiddenFacesAsTheyWere) {
  Mesh cube = make_cube(Vec3(2), 8);
  for (const Vec3& p : cube.positions) {
    cube.mask.edit().push_back(p.x >= 0.5);
    cube.hidden.edit().push_back(p.x <= -0.75);
  }
  const auto kept = [](const Mesh& mesh) {
    return faces_where(mesh, [&](uint32_t v) { return mesh.mask[v] == 1 || mesh.hidden[v]; });
  };
  for (const double detail : {0.06, 1.5}) {
    const Mesh result = detailed(cube, {0, 0, 1}, 1.5, detail);
    EXPECT_NE(result.triangle_count(), cube.triangle_count());
    EXPECT_TRUE(Shape(result).closed());
    EXPECT_EQ(kept(result), kept(cube));
  }
}

TEST(Detail, RefusesALengthThatCannotFit) {
  EXPECT_ERROR("or more", detailed(make_icosphere(1, 2), {0, 0, 1}, 0.5, 1e-6));
}

TEST(Detail, FiveThousandMirroredDabsOnACubeEndValidAndUndoExactly) {
  const Mesh cube = make_cube(Vec3(2), 1);
  Clay clay(cube);
  const Surface start = clay.live.surface();
  Random random(11);
  for (int i = 0; i < 5000; ++i) {
    const Vec3 center = nearest_point(clay.live, {}, random_vector(random, 1.5)).value().position;
    const auto brush = static_cast<Brush>(random.below(brush_names.size()));
    clay.dab({brush, random.below(3) == 0, {.mirror = {true, false, false}}},
             {center, random.uniform(0.1, 0.3), 0.5, random.uniform(0.08, 0.3),
              random_vector(random, 0.05)});
  }
  const Shape shape(clay.mesh());
  EXPECT_TRUE(shape.closed());
  EXPECT_EQ(shape.euler, 2);
  EXPECT_NEAR(uv_area(clay.mesh()), uv_area(cube), 1e-3);
  expect_current(clay.live);
  clay.live.restore(start, clay.context);
  EXPECT_EQ(clay.mesh(), cube);
}

TEST(Detail, StrokesThatPushASurfaceThroughItselfEndValid) {
  Clay clay(make_icosphere(1, 2));
  Random random(12);
  for (int i = 0; i < 12; ++i) {
    const Vec3 from = normalized(random_vector(random));
    const StrokePoint path[] = {{from}, {-1.5 * from}};
    Sculptor hook = clay.with({Brush::SnakeHook});
    stroke_path(hook, {.radius = {0.4}, .detail = {0.15}}, path, clay.context);
  }
  const Shape shape(clay.mesh());
  EXPECT_TRUE(shape.closed());
  EXPECT_EQ(shape.euler, 2);
  expect_current(clay.live);
}

}  // namespace
}  // namespace moulage::sculpt
