#include "moulage/spatial/queries.h"

#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/spatial/triangle.h"
#include "tests/support/meshes.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

using namespace test;

class Queries : public testing::Test {
 protected:
  [[nodiscard]] LiveSurface live(const Mesh& mesh) const {
    return {Surface(mesh, context), context};
  }
  Context context{{.threads = 1}};
};

TEST_F(Queries, RaysThroughVerticesAndEdgesCannotSlipOut) {
  const Mesh sphere = roughened(make_icosphere(1, 3), 0.005);
  const LiveSurface surface = live(sphere);
  const Vec3 inside(0.1, -0.2, 0.05);
  for (size_t c = 0; c < sphere.corners.size(); c += 3) {
    const Vec3 a = sphere.positions[sphere.corners[c]], b = sphere.positions[sphere.corners[c + 1]];
    for (const Vec3& target : {a, (a + b) / 2.0}) {
      const auto hit = cast_ray(surface, {}, {inside, target - inside});
      ASSERT_TRUE(hit);
      ASSERT_NEAR(hit->distance, 1, 1e-12);
    }
  }
}

TEST_F(Queries, AgreeWithTryingEveryTriangleUnderShearAndMirror) {
  const Mesh mesh = roughened(make_icosphere(1, 3), 0.03);
  const Placement placement(Pose{{1, 2, 3}, {0, 0, 0}, {-2, 1, 0.5}}.matrix() *
                            Pose{.rotation = {10, 20, 30}}.matrix());
  const Mesh world = transformed(mesh, placement.world_from_object);
  const LiveSurface surface = live(mesh);
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Vec3 point = Vec3(1, 2, 3) + random_vector(random, 2);
    const Ray ray{point, Vec3(1, 2, 3) + random_vector(random) - point};
    double nearest = infinity, first = infinity;
    for (size_t c = 0; c < world.corners.size(); c += 3) {
      const auto at = [&](int k) { return world.positions[world.corners[c + k]]; };
      const Vec3 weights = nearest_weights(point, at(0), at(1), at(2));
      nearest = std::min(nearest, distance(Mat3(at(0), at(1), at(2)) * weights, point));
      const Vec3 solved =
          inverse(Mat3(at(1) - at(0), at(2) - at(0), -ray.direction)) * (point - at(0));
      if (std::min({solved.x, solved.y, solved.z, 1 - solved.x - solved.y}) >= 0) {
        first = std::min(first, solved.z);
      }
    }
    const SurfaceHit found = nearest_point(surface, placement, point).value();
    EXPECT_NEAR(found.distance, nearest, 1e-12);
    EXPECT_NEAR(distance(found.position, point), nearest, 1e-12);
    EXPECT_GT(dot(found.normal, found.position - Vec3(1, 2, 3)), 0);
    const auto hit = cast_ray(surface, placement, ray);
    ASSERT_EQ(hit.has_value(), first < infinity);
    EXPECT_NEAR(hit ? hit->distance - first : 0, 0, 1e-9);
  }
}

TEST(NearestWeights, FindFaceEdgeAndCorner) {
  const Vec3 a(0), b(2, 0, 0), c(0, 2, 0);
  EXPECT_EQ(nearest_weights({0.5, 1, 3}, a, b, c), Vec3(0.25, 0.25, 0.5));
  EXPECT_EQ(nearest_weights({2, 2, 0}, a, b, c), Vec3(0, 0.5, 0.5));
  EXPECT_EQ(nearest_weights({5, -1, 0}, a, b, c), Vec3(0, 1, 0));
  EXPECT_EQ(nearest_weights({1, 1, 0}, a, b, b), Vec3(0.5, 0.5, 0));
}

TEST_F(Queries, GiveUvsFromEitherSideAndRespectReach) {
  const LiveSurface sheet = live(make_grid({2, 2}, 4, 4));
  for (const double side : {1.0, -1.0}) {
    const SurfaceHit hit = cast_ray(sheet, {}, {{0.5, 0.2, side}, {0, 0, -side}}).value();
    EXPECT_NEAR(distance(uv_at(sheet.surface(), hit).value(), Vec2(0.75, 0.4)), 0, 1e-7);
  }
  EXPECT_FALSE(cast_ray(sheet, {}, {{0, 0, 1}, {0, 0, 1}}));
  EXPECT_FALSE(nearest_point(sheet, {}, {0, 0, 1}, 0.9));
}

TEST_F(Queries, PassOverHiddenFacesAndTheHollowOfAConcavePolygon) {
  Mesh cube = make_cube(Vec3(2), 4);
  for (const Vec3& p : cube.positions) cube.hidden.edit().push_back(p.z == 1);
  EXPECT_EQ(cast_ray(live(cube), {}, {{0, 0, 5}, {0, 0, -1}})->position.z, -1);

  const LiveSurface dart =
      live({{{-1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 2, 0}}, {0, 1, 2, 3}, {0, 4}});
  EXPECT_FALSE(cast_ray(dart, {}, {{0, 0.5, 1}, {0, 0, -1}}));
  EXPECT_TRUE(cast_ray(dart, {}, {{0, 1.5, 1}, {0, 0, -1}}));
}

}  // namespace
}  // namespace moulage
