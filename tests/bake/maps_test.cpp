// Each map against its closed form.
#include "moulage/core/color.h"
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "tests/bake/fixture.h"

namespace moulage::bake {
namespace {

double degrees_between(const Vec3& a, const Vec3& b) {
  return std::atan2(length(cross(a, b)), dot(a, b)) * 180 / pi;
}

/// The normal that glTF says a viewer finds in the middle of a triangle.
Vec3 viewed_normal(const Mesh& mesh, size_t triangle, const Picture& picture) {
  Mat3 frame(0);
  Vec2 uv(0);
  for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
    const float* tangent = mesh.at_corner(*mesh.find(attribute::tangent), corner);
    const float* place = mesh.at_corner(*mesh.find(attribute::uv), corner);
    const Vec3 normal = vector_at(mesh.at_corner(*mesh.find(attribute::normal), corner));
    frame += Mat3(vector_at(tangent), cross(normal, Vec3(vector_at(tangent))) * double{tangent[3]},
                  normal);
    uv += Vec2(place[0], place[1]) / 3.0;
  }
  for (int k = 0; k < 3; ++k) frame[k] = normalized(frame[k]);
  return frame * (texel_at(picture, uv) * 2.0 - 1.0);
}

TEST_F(Bake, AViewerGetsTheHighNormalBackThroughFramesThatAreNotSquare) {
  // Wild normals and sheared, mirrored UVs, so that a transpose in place of an inverse would fail.
  Mesh flat = with_uvs_moved(sheet(0, 2), {-1, 1}, {1, 0});
  Random random(3);
  std::vector<float> normals;
  for (Vec3& position : flat.positions.edit()) {
    position.x += 0.6 * position.y;
    const Vec3f normal = normalized(Vec3(0, 0, 1) + test::random_vector(random, 0.6));
    normals.insert(normals.end(), {normal.x, normal.y, normal.z});
  }
  flat.set({std::string(attribute::normal), Domain::Vertex, 3, normals});
  const Pose tilt{.rotation = {1, -1.5, 0}, .scale = Vec3(3)};
  settings.size = 512;
  const Picture& picture = run(Map::Normal, placed(sheet(), tilt), flat);
  for (size_t triangle = 0; triangle < flat.face_count(); ++triangle) {
    EXPECT_LT(degrees_between(viewed_normal(low.triangles, triangle, picture), tilt.matrix()[2]),
              0.2);
  }
  EXPECT_LT(*result.report.shading_error, 0.05);
  EXPECT_GT(result.report.unbaked_error, 10);
}

TEST_F(Bake, RedIsRightAndGreenIsUpTheImage) {
  const Mesh dome = placed(make_icosphere(10, 6), {.position = {0, 0, -10}});
  const Picture& picture = run(Map::Normal, dome, sheet());
  for (const Vec2 uv : {Vec2(8.5, 40.5) / 64.0, Vec2(60.5, 3.5) / 64.0}) {
    const Vec3 normal = texel_at(picture, uv) * 2.0 - 1.0;
    EXPECT_NEAR(normal.x, (uv.x - 0.5) / 10, 2e-3);
    EXPECT_NEAR(normal.y, (0.5 - uv.y) / 10, 2e-3);
  }
  settings.sixteen_bits = false;
  const Bitmap flat = run(Map::Normal, sheet(0.001, 7), sheet()).pixels;
  for (size_t i = 0; i < flat.rgba.size(); ++i) ASSERT_EQ(flat.rgba[i], i % 4 < 2 ? 128 : 255);
}

TEST_F(Bake, StoredTangentsAreKept) {
  Mesh turned = with_normals(sheet(), context);
  turned.set({std::string(attribute::tangent), Domain::Vertex, 4,
              Buffer<float>{0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1}});
  const Pose tilt{.rotation = {0, -2, 0}, .scale = Vec3(2)};  // It leans towards +Y.
  const Vec3 normal =
      texel_at(run(Map::Normal, placed(sheet(), tilt), turned), Vec2(0.5)) * 2.0 - 1.0;
  EXPECT_NEAR(normal.x, std::sin(2 * pi / 180), 1e-3);
  EXPECT_NEAR(normal.y, 0, 1e-3);
}

TEST_F(Bake, ObjectNormalsAreInTheObjectsOwnAxes) {
  const Pose pose{.rotation = {70, 20, 0}};
  settings.object_from_world = inverse(Mat3(pose.matrix()));
  const Picture& picture = run(Map::ObjectNormal, placed(sheet(), pose), placed(sheet(), pose));
  EXPECT_LT(distance(texel_at(picture, Vec2(0.5)), Vec3(0.5, 0.5, 1)), 1e-3);
}

TEST_F(Bake, ABallShadesTheGroundByItsFormFactor) {
  constexpr double radius = 0.15, height = 0.3;
  const Mesh scene =
      together({sheet(), placed(make_icosphere(radius, 4), {.position = {0, 0, height}})});
  const auto mean_error = [&] {
    const Picture& picture = run(Map::Occlusion, scene, sheet());
    double sum = 0;
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 64; ++x) {
        const Vec2 uv = (Vec2(x, y) + 0.5) / 64.0;
        const double away = length(Vec3(uv - 0.5, height));
        sum +=
            std::abs(texel_at(picture, uv).x - (1 - radius * radius * height / std::pow(away, 3)));
      }
    }
    return sum / (64 * 64);
  };
  const double pooled = mean_error();
  EXPECT_LT(pooled, 0.008);
  settings.denoise = false;
  EXPECT_GT(mean_error(), 3 * pooled);
  settings.samples = 100;
  EXPECT_LT(mean_error(), 0.015);
  settings.occlusion_distance = 0.14;
  EXPECT_EQ(texel_at(run(Map::Occlusion, scene, sheet()), Vec2(0.5)).x, 1);
}

TEST_F(Bake, ACoarseConvexMeshDoesNotShadeItself) {
  const Picture& picture = run(Map::Occlusion, make_icosphere(1, 1), make_uv_sphere(0.95, 12));
  EXPECT_EQ(std::ranges::min(picture.pixels.rgba), 255);
}

TEST_F(Bake, ThicknessIsTheMeanChordOfABall) {
  settings.thickness_range = 2;
  const Picture& picture = run(Map::Thickness, make_icosphere(1, 4), make_uv_sphere(1, 16));
  EXPECT_NEAR(2 * texel_at(picture, {0.3, 0.5}).x, 4.0 / 3, 0.02);
}

TEST_F(Bake, CurvatureIsOneOverTheRadiusAndShowsHardEdges) {
  settings.curvature_radius = 0.04;
  const auto turn_at = [](const Picture& picture, Vec2 uv) {
    const double value = 2 * texel_at(picture, uv).x - 1;
    return value / std::sqrt(1 - value * value) / 8;
  };
  const Mesh ball = make_icosphere(2, 5), globe = make_uv_sphere(2, 24);
  EXPECT_NEAR(turn_at(run(Map::Curvature, ball, globe), {0.3, 0.5}), 0.04 / 2, 1e-3);
  const auto hollow = [](Mesh mesh) {
    std::ranges::reverse(mesh.corners.edit());
    mesh.erase(attribute::normal);
    return mesh;
  };
  EXPECT_NEAR(turn_at(run(Map::Curvature, hollow(ball), hollow(split_at_seams(globe, context))),
                      {0.3, 0.5}),
              -0.04 / 2, 1e-3);

  Mesh box = triangulated(make_cube(Vec3(1), 1));
  box.crease_angle = 60;
  box.erase(attribute::normal);
  const Picture& face = run(Map::Curvature, box, sheet(0.5));
  EXPECT_NEAR(turn_at(face, Vec2(0.5)), 0, 1e-4);
  EXPECT_GT(turn_at(face, {0.01, 0.5}), 0.2);
}

TEST_F(Bake, HeightIsSignedAndFillsItsRange) {
  run(Map::Height, placed(sheet(), {.rotation = {2, 0, 0}, .scale = Vec3(2)}), sheet());
  const double slope = std::tan(2 * pi / 180);
  EXPECT_NEAR(result.sets[0].height_range, slope * 31.5 / 64, 1e-5);
  EXPECT_NEAR(height_at({8.5 / 64, 0.5}), slope * 23.5 / 64, 1e-5);
  EXPECT_NEAR(height_at({40.5 / 64, 0.5}), -slope * 8.5 / 64, 1e-5);
  EXPECT_NEAR(result.report.mean_distance, slope / 4, 2e-4);
}

TEST_F(Bake, AnEdgeOfColourIsAveragedInLinearLight) {
  high.material = [this](Map, uint32_t triangle, const Vec3& weights) {
    double x = 0.5;
    for (int k = 0; k < 3; ++k) {
      x += weights[k] * high.triangles.positions[high.triangles.corners[3 * triangle + k]].x;
    }
    return Vec4(Vec3(x * 64 < 20.25 ? 1 : 0), 1);
  };
  for (const int side : {1, 2, 4}) {
    settings.antialias = side;
    const Picture& picture = run(Map::Color, sheet(0, 3), sheet());
    EXPECT_EQ(texel_at(picture, {19.5 / 64, 0.8}).x, 1);
    EXPECT_NEAR(linear_from_srgb(texel_at(picture, {20.5 / 64, 0.8}).x), side > 1 ? 0.25 : 0, 1e-4);
    EXPECT_EQ(texel_at(picture, {21.5 / 64, 0.8}).x, 0);
  }
}

TEST_F(Bake, PaddingFillsTheImageOrStopsWhereAsked) {
  high.material = [](Map, uint32_t, const Vec3&) { return Vec4(1, 0, 0, 1); };
  const Mesh corner = with_uvs_moved(sheet(), Vec2f(0.25), Vec2f(0));
  EXPECT_EQ(texel_at(run(Map::Color, sheet(), corner), Vec2(0.99)), Vec3(1, 0, 0));
  EXPECT_DOUBLE_EQ(result.report.coverage, 1.0 / 16);
  settings.padding = 4;
  const Picture& picture = run(Map::Color, sheet(), corner);
  EXPECT_EQ(texel_at(picture, {19.5 / 64, 0.1}).x, 1);
  EXPECT_EQ(texel_at(picture, {21.5 / 64, 0.1}).x, 0);
}

TEST_F(Bake, GivesTheSameBytesOnEveryTargetAndFarFromTheOrigin) {
  const Mesh rough = test::roughened(make_icosphere(1, 5), 0.01), globe = make_uv_sphere(1, 12);
  run(Map::Normal, rough, globe);
  settings.maps = {Map::Normal, Map::Occlusion, Map::Curvature, Map::Height};
  settings.samples = 4;
  const Result first = bake(high, low, settings, context);
  test::on_every_target([&](const Context& other) {
    const Result again = bake(high, low, settings, other);
    for (size_t i = 0; i < settings.maps.size(); ++i) {
      EXPECT_TRUE(again.sets[0].pictures[i].pixels == first.sets[0].pictures[i].pixels);
      EXPECT_TRUE(again.sets[0].pictures[i].low_bytes == first.sets[0].pictures[i].low_bytes);
    }
  });
  const Pose far{.position = {1e4, 0, 0}, .scale = Vec3(0.01)};
  high.triangles = placed(high.triangles, far);
  low.triangles = placed(low.triangles, far);
  EXPECT_NEAR(*bake(high, low, settings, context).report.shading_error, *first.report.shading_error,
              0.01);
}

}  // namespace
}  // namespace moulage::bake
