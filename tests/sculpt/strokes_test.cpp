#include "moulage/sculpt/strokes.h"

#include "moulage/sculpt/masks.h"
#include "tests/sculpt/fixture.h"

namespace moulage::sculpt {
namespace {

using namespace test;

std::vector<StrokePoint> line(const Vec3& from, const Vec3& to, int events, double pressure = 1) {
  std::vector<StrokePoint> points(events);
  for (int i = 0; i < events; ++i) points[i] = {mix(from, to, i / (events - 1.0)), pressure};
  return points;
}

// One pixel is 0.01 in the plane z = 0.
const Camera camera{.position = {0, 0, 2}, .fov = 90};
const Vec2 picture(400, 400);

Mesh on_screen(const Mesh& mesh, Brush brush, const StrokeSettings& settings,
               std::span<const StrokePoint> samples) {
  Clay clay(mesh);
  Sculptor sculptor = clay.with({brush});
  ScreenStroke stroke(sculptor, settings, camera, picture);
  for (const StrokePoint& sample : samples) stroke.move_to(sample, clay.context);
  return clay.mesh();
}

TEST(Strokes, DoNotDependOnHowEventsAreBatched) {
  const Mesh sphere = make_icosphere(1, 4);
  for (const Brush brush : {Brush::Clay, Brush::Grab, Brush::SnakeHook}) {
    const auto along_path = [&](int events) {
      Clay clay(sphere);
      Sculptor sculptor = clay.with({brush});
      stroke_path(sculptor, {.radius = {0.2}}, line({-0.7, 0.1, 0.7}, {0.7, 0.2, 0.7}, events),
                  clay.context);
      return clay.mesh();
    };
    const auto over_picture = [&](int events) {
      return on_screen(sphere, brush, {.radius = {30, true}, .stabiliser = 10},
                       line({20, 190, 0}, {380, 230, 0}, events));
    };
    EXPECT_LT(largest_gap(along_path(2), along_path(200)), 1e-9);
    EXPECT_GT(largest_gap(along_path(2), sphere), 0.01);
    EXPECT_LT(largest_gap(over_picture(2), over_picture(200)), 1e-9);
    EXPECT_GT(largest_gap(over_picture(2), sphere), 0.01);
  }
}

TEST(PathStroke, LiesOnTheSurfaceThoughItsChordSinksFarBelow) {
  const Mesh sphere = make_icosphere(1, 5);
  Clay clay(sphere);
  Sculptor sculptor = clay.with({Brush::Mask});
  const size_t dabs = stroke_path(sculptor, {.radius = {0.1}, .strength = 1},
                                  line({1, 0, 0}, {0, 1, 0}, 2), clay.context);
  EXPECT_NEAR(dabs, pi / 2 / 0.025, 1.5);
  const Mesh result = clay.mesh();
  for (size_t i = 0; i < sphere.vertex_count(); ++i) {
    const Vec3 p = sphere.positions[i];
    if (p.x < 0 || p.y < 0) continue;
    ASSERT_TRUE(std::abs(p.z) > 0.03 || result.mask[i] == 1);
    ASSERT_TRUE(std::abs(p.z) < 0.13 || result.mask[i] == 0);
  }
}

TEST(ScreenStroke, TakesItsRadiusFromPixelsAndPressure) {
  const Mesh sheet = make_grid({2, 2}, 40, 40);
  const auto expect_dab = [&](const StrokeSettings& settings, double pressure, double radius,
                              double strength) {
    const StrokePoint press{{250, 150, 0}, pressure};
    EXPECT_LT(largest_gap(on_screen(sheet, Brush::Draw, settings, {&press, 1}),
                          Clay(sheet).dab({}, {{0.5, 0.5, 0}, radius, strength}).mesh()),
              1e-12);
  };
  expect_dab({.radius = {40, true}}, 0.5, 0.4, 0.25);
  expect_dab({{40, true}, 0.5, {}, Curve::full(), Curve::linear()}, 0.5, 0.2, 0.5);
  expect_dab({{200, true}, 0.5, {}, Curve::full(), Curve::linear()}, 0.01, 0.2, 0.5);
  expect_dab({{0.3}, 1, {}, Curve({{0, 0}, {0.5, 0.2}, {1, 1}})}, 0.75, 0.3, 0.6);
}

TEST(ScreenStroke, TakesDetailFromPixels) {
  const StrokePoint press{{200, 200, 0}};
  const Mesh result = on_screen(make_grid({1, 1}, 1, 1), Brush::Smooth,
                                {{100, true}, 1e-9, {5, true}}, {&press, 1});
  EXPECT_NEAR(Shape(result).edge_at(1), 0.04, 0.01);
}

TEST(ScreenStroke, GrabFollowsThePointerAtTheDepthOfThePress) {
  const Mesh sheet = make_grid({2, 2}, 10, 10);
  const Mesh result =
      on_screen(sheet, Brush::Grab, {.radius = {0.5}}, line({200, 200, 0}, {390, 100, 0}, 3));
  EXPECT_NEAR(distance(result.positions[60], Vec3(1.9, 1, 0)), 0, 1e-12);
}

/// How many vertices are fully masked.
ptrdiff_t full(const Clay& clay) { return std::ranges::count(clay.mesh().mask, 1.0); }

TEST(Masks, GrowShrinkBlurAndInvertByEdges) {
  Mesh plane = make_plane({2, 2}, 40);
  for (const Vec3& p : plane.positions) plane.mask.edit().push_back(p == Vec3(0));
  Clay clay(plane);
  filter_mask(clay.live, MaskFilter::Grow, 10, clay.context);
  EXPECT_EQ(full(clay), 2 * 10 * 11 + 1);  // A diamond, since quads' diagonals are not edges
  filter_mask(clay.live, MaskFilter::Shrink, 10, clay.context);
  EXPECT_EQ(clay.mesh(), plane);

  filter_mask(clay.live, MaskFilter::Blur, 1, clay.context);
  const Buffer<double> blurred = clay.mesh().mask;
  EXPECT_EQ(std::ranges::max(blurred), 0.5);
  EXPECT_EQ(std::ranges::count(blurred, 0.125), 4);
  invert_mask(clay.live, clay.context);
  EXPECT_EQ(full(clay), 41 * 41 - 5);
  fill_mask(clay.live, 0, clay.context);
  EXPECT_TRUE(clay.mesh().mask.empty());
}

TEST(Masks, ALassoTakesWhatIsInsideItsOutline) {
  const Mesh sphere = make_icosphere(1, 4);
  const Vec2 outline[] = {{150.5, 140.5}, {260.5, 140.5}, {260.5, 170.5},
                          {180.5, 170.5}, {180.5, 250.5}, {150.5, 250.5}};
  for (const bool front : {false, true}) {
    Clay clay(sphere);
    lasso_mask(clay.live, {}, {outline, camera, picture, front}, 1, clay.context);
    const Buffer<double> mask = clay.mesh().mask;
    for (size_t i = 0; i < sphere.vertex_count(); ++i) {
      const Vec3 p = camera.project(sphere.positions[i], picture);
      const bool inside =
          p.x > 150.5 && p.y > 140.5 && p.x < 260.5 && p.y < 250.5 && (p.x < 180.5 || p.y < 170.5);
      ASSERT_EQ(mask[i], inside && (!front || sphere.positions[i].z > 0.5));
    }
  }
}

TEST(Hiding, ShieldsFromBrushesUntilRevealed) {
  Mesh sphere = make_icosphere(1, 3);
  for (const Vec3& p : sphere.positions) sphere.mask.edit().push_back(p.x > 0);
  Clay clay(sphere);
  hide(clay.live, false, clay.context);
  fill_mask(clay.live, 0, clay.context);
  const Mesh half = clay.dab({Brush::Inflate}, {{0, 0, 0}, 3}).mesh();
  reveal(clay.live, clay.context);
  const Mesh whole = clay.dab({Brush::Inflate}, {{0, 0, 0}, 3}).mesh();
  for (size_t i = 0; i < sphere.vertex_count(); ++i) {
    ASSERT_EQ(half.positions[i] != sphere.positions[i], sphere.positions[i].x > 0);
    ASSERT_NE(whole.positions[i], half.positions[i]);
  }
}

}  // namespace
}  // namespace moulage::sculpt
