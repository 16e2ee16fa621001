#include "moulage/remesh/decimate.h"

#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "tests/support/meshes.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;
const Context context({.threads = 2});

Mat3 triangle(const Mesh& mesh, size_t face) {
  const auto at = [&](size_t k) { return mesh.positions[mesh.corners[3 * face + k]]; };
  return {at(0), at(1), at(2)};
}
Vec3 middle(const Mat3& corners) { return corners * Vec3(1.0 / 3); }
Vec3 normal(const Mat3& c) { return normalized(cross(c[1] - c[0], c[2] - c[0])); }

/// The furthest that a corner or the middle of a face is from the unit sphere.
double gap_from_sphere(const Mesh& mesh) {
  double gap = 0;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const Mat3 c = triangle(mesh, face);
    for (const Vec3& p : {c[0], c[1], c[2], middle(c)})
      gap = std::max(gap, std::abs(length(p) - 1));
  }
  return gap;
}

std::string warnings_of(const Mesh& mesh, const DecimateSettings& settings, Mesh& result) {
  std::string all;
  result = decimate(mesh, settings,
                    Context({.on_warning = [&](std::string_view each) { all += each; }}));
  return all;
}

TEST(Decimate, KeepsARoughSphereClosedAndOutwardAtAnyThreadCount) {
  const Mesh rough = roughened(make_icosphere(1, 6), 0.004);
  const Mesh low = decimate(rough, {1000}, context);
  const Shape shape(low);
  EXPECT_EQ(low.face_count(), 1000u);
  EXPECT_TRUE(shape.closed());
  EXPECT_EQ(shape.euler, 2);
  // Triangles with their corners on the sphere would lose over 1% of its volume.
  EXPECT_NEAR(shape.volume / (4 * pi / 3), 1, 0.002);
  EXPECT_LT(gap_from_sphere(low), 0.012);
  for (size_t face = 0; face < low.face_count(); ++face) {
    EXPECT_GT(dot(normal(triangle(low, face)), middle(triangle(low, face))), 0.9);
  }
  EXPECT_TRUE(low == decimate(rough, {1000}, Context({.threads = 1})));
}

TEST(Decimate, StopsAtAnErrorAtAnyScaleAndPlace) {
  for (const double error : {0.002, 0.02}) {
    const Mat4 far = Pose{{1e4, 0, -1e4}, {}, Vec3(0.01)}.matrix();
    const Mesh low = decimate(transformed(make_icosphere(1, 5), far), {0, error / 100}, context);
    const double gap = gap_from_sphere(transformed(low, inverse(far)));
    EXPECT_LT(gap, error);
    EXPECT_GT(gap, error / 3);
  }
}

TEST(Decimate, FindsTheCornersOfABoxAndKeepsItsHardEdges) {
  Mesh box = with_normals(make_cube({1, 2, 3}, 24), context);
  const Mesh low = decimate(split_at_seams(box, context), {12}, context);
  ASSERT_EQ(low.face_count(), 12u);
  for (const Vec3& p : low.positions) EXPECT_EQ(abs(p), Vec3(0.5, 1, 1.5));
  EXPECT_NEAR(uv_area(low), uv_area(box), 1e-6);

  const Mesh can = decimate(with_normals(make_cylinder(1, 2, 64), context), {200}, context);
  const Attribute& normals = *can.find(attribute::normal);
  for (size_t corner = 0; corner < can.corners.size(); ++corner) {
    EXPECT_GT(dot(vec3_at(normals, corner), normal(triangle(can, corner / 3))), 0.95);
  }
}

TEST(Decimate, KeepsBordersAndTheLinesBetweenMaterials) {
  Mesh sheet = make_grid({2, 2}, 40, 40);
  for (Vec3& p : sheet.positions.edit()) p.z = 0.2 * std::sin(3 * p.x) * std::sin(2 * p.y);
  for (size_t face = 0; face < sheet.face_count(); ++face) {
    sheet.face_materials.edit().push_back(middle(triangle(sheet, face)).x > 0.5);
  }
  const Mesh low = decimate(sheet, {200}, context);
  double shadows[2] = {};
  for (size_t face = 0; face < low.face_count(); ++face) {
    const Mat3 c = triangle(low, face);
    EXPECT_GT(normal(c).z, 0.5);
    EXPECT_EQ(low.material_of(face), middle(c).x > 0.5);
    shadows[low.material_of(face)] += cross(c[1] - c[0], c[2] - c[0]).z / 2;
  }
  EXPECT_NEAR(shadows[0], 3, 0.005);
  EXPECT_NEAR(shadows[1], 1, 0.005);
  EXPECT_LT(Shape(low).open_edges, 60u);

  const Mesh tile = decimate(sheet, {.triangles = 300, .lock_borders = true}, context);
  EXPECT_EQ(Shape(tile).open_edges, 160u);
  for (const Vec3& p : sheet.positions) {
    EXPECT_TRUE(std::abs(p.x) < 1 || std::ranges::count(tile.positions, p) == 1);
  }
}

TEST(Decimate, CarriesEveryAttributeByItsRule) {
  Mesh globe = make_uv_sphere(1, 120);  // Dense enough for both stages
  std::vector<float> joints, weights;
  for (const Vec3& p : globe.positions) {
    const float up = (p.y + 1) / 2;
    joints.insert(joints.end(), {3, 7, 0, 0});
    weights.insert(weights.end(), {up, 1 - up, 0, 0});
    globe.mask.edit().push_back(up);
  }
  globe.set({"JOINTS_0", Domain::Vertex, 4, joints, Transfer::Skin});
  globe.set({"WEIGHTS_0", Domain::Vertex, 4, weights, Transfer::Skin});
  globe.set(positions_as("TARGET_0/POSITION", globe));
  const Mesh low = decimate(globe, {400}, context);
  EXPECT_TRUE(Shape(low).closed());
  EXPECT_EQ(low.face_count(), 400u);  // Though each pole has a UV for each of its triangles
  EXPECT_LT(gap_from_sphere(low), 0.03);
  EXPECT_NEAR(uv_area(low), uv_area(globe), 0.03);
  for (size_t corner = 0; corner < low.corners.size(); ++corner) {
    const Vec3 p = normalize(low.positions[low.corners[corner]]);
    const auto at = [&](std::string_view name) { return low.at_corner(*low.find(name), corner); };
    EXPECT_NEAR(at(attribute::uv)[1], std::acos(p.y) / pi, 0.003);
    EXPECT_NEAR(at("TARGET_0/POSITION")[0], p.x, 0.005);
    EXPECT_NEAR(low.mask[low.corners[corner]], (p.y + 1) / 2, 0.003);
    const float* joint = at("JOINTS_0");
    EXPECT_NEAR(at("WEIGHTS_0")[std::find(joint, joint + 3, 3) - joint], (p.y + 1) / 2, 0.003);
  }
}

TEST(Decimate, SpendsTrianglesWhereColourChanges) {
  Mesh sheet = make_grid({2, 2}, 60, 60);
  const auto shade = [](const Vec3& p) { return glm::smoothstep(0.4, 0.6, length(p)); };
  std::vector<float> colors;
  for (const Vec3& p : sheet.positions) colors.insert(colors.end(), 3, shade(p));
  sheet.set({std::string(attribute::color), Domain::Vertex, 3, colors});
  const Mesh low = decimate(sheet, {300}, context);
  for (size_t face = 0; face < low.face_count(); ++face) {
    double mean = 0;
    for (int k = 0; k < 3; ++k)
      mean += low.at_corner(*low.find(attribute::color), 3 * face + k)[0] / 3;
    EXPECT_NEAR(mean, shade(middle(triangle(low, face))), 0.15);
  }
}

TEST(Decimate, KeepsAThinRingWholeAndSaysWhereItStopped) {
  Mesh ring = make_torus(1, 0.05, 600), low;
  ring.attributes.clear();
  EXPECT_TRUE(contains(warnings_of(ring, {4}, low), "decimation stopped at"));
  EXPECT_TRUE(Shape(low).closed());
  EXPECT_EQ(Shape(low).euler, 0);
}

TEST(Decimate, DropsSpecksWithAWarning) {
  std::vector<Mesh> parts{make_icosphere(1, 3)};
  for (int i = 0; i < 100; ++i)
    parts.push_back(transformed(make_icosphere(1e-3, 0), Pose{{2, i / 50.0, 0}}.matrix()));
  Mesh low;
  EXPECT_TRUE(contains(warnings_of(joined(parts), {300}, low), "100 of the mesh's separate parts"));
  EXPECT_EQ(low.face_count(), 300u);
  EXPECT_LT(gap_from_sphere(low), 0.03);
}

TEST(Decimate, CopesWithTanglesLinesAndFacets) {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    Mesh mesh = tangle(200, 20 * seed, 3 + seed % 3, seed);
    mesh.lines = {0, 1};
    const Mesh low = decimate(mesh, {seed}, context);
    validate(low);
    EXPECT_EQ(low.positions[low.lines[1]], mesh.positions[1]);
  }
  Mesh facets = make_icosphere(1, 3);
  facets.crease_angle = 0;
  facets = with_normals(facets, context);
  facets.crease_angle = 180;
  const Mesh low = decimate(facets, {100}, context);
  EXPECT_EQ(low.face_count(), 100u);
  EXPECT_EQ(low.crease_angle, 0);

  EXPECT_EQ(decimate(make_cube(Vec3(1), 1), {}, context), triangulated(make_cube(Vec3(1), 1)));
  EXPECT_EQ(decimate({{Vec3(1), Vec3(1), Vec3(1)}, {0, 1, 2}}, {0}, context).face_count(), 0u);
  EXPECT_ERROR("negative", decimate(facets, {10, -1}, context));
}

}  // namespace
}  // namespace moulage
