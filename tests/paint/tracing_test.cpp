#include "moulage/paint/tracing.h"

#include "moulage/mesh/primitives.h"
#include "moulage/stroke/spline.h"
#include "tests/support/support.h"

namespace moulage::paint {
namespace {

const Context serial({.threads = 1});
const TiledImage clear(128, 128);

/// A mesh at the origin that is ready for strokes.
struct Model {
  LiveSurface surface;
  Target target;

  explicit Model(const Mesh& mesh)
      : surface(Surface(mesh, serial), serial),
        target{surface, {}, MeshDabs(mesh, Mat4(1), {128, 128}, serial)} {}
};

std::vector<StrokePoint> line(Vec3 from, Vec3 to, int points) {
  std::vector<StrokePoint> result;
  for (int i = 0; i < points; ++i) {
    const double t = i / (points - 1.0);
    result.push_back({mix(from, to, t), 1 - t / 2});
  }
  return result;
}

double largest_difference(const TiledImage& a, const TiledImage& b) {
  double largest = 0;
  for (int i = 0; i < 128 * 128; ++i) {
    largest = std::max(largest, distance(a.texel(i % 128, i / 128), b.texel(i % 128, i / 128)));
  }
  return largest;
}

TEST(Tracing, GivesALineTheSameTexelsFromTwoEventsOrTwoHundred) {
  Model sheet(make_grid(Vec2(1), 4, 4));
  for (const char* name : {"ink", "airbrush"}) {
    const auto with = [&](double radius) {
      Brush brush = brush_named(name);
      brush.radius = radius;
      return brush;
    };
    const auto strokes = [&](int n) {
      return std::array{trace_texels(
                            clear, with(5), line({9, 11, 0}, {117, 120, 0}, n),
                            [](Vec2) { return Mat2(1); }, serial),
                        trace_path(clear, with(0.04), line({-0.4, 0.4, 0.1}, {0.41, -0.41, 0}, n),
                                   sheet.target, serial),
                        trace_screen(clear, with(9), line({90, 90, 0}, {211, 211, 0}, n),
                                     {{}, {300, 300}, true}, sheet.target, serial)};
    };
    const auto few = strokes(2), many = strokes(200);
    for (size_t kind = 0; kind < few.size(); ++kind) {
      EXPECT_EQ(largest_difference(few[kind], many[kind]), 0) << name << ", " << kind;
      for (int i = 20; i < 108; ++i) ASSERT_GT(few[kind].texel(i, i).a, 0.3) << name << kind;
    }
  }
}

TEST(Tracing, LiftsTheBrushWhileAStrokeIsOffTheSurface) {
  Model sheet(make_grid(Vec2(1), 4, 4));
  const std::vector<StrokePoint> path{
      {{-0.25, 0, 0}}, {{-0.25, 0.8, 0}}, {{0.25, 0.8, 0}}, {{0.25, 0, 0}}};
  std::vector<StrokePoint> screen = path;
  for (StrokePoint& point : screen)
    point.position = {Vec2(Camera().project(point.position, {300, 300})), 0};

  for (const TiledImage& image :
       {trace_path(clear, {.radius = 0.03}, path, sheet.target, serial),
        trace_screen(clear, {.radius = 5}, screen, {{}, {300, 300}, true}, sheet.target, serial)}) {
    for (int y = 0; y < 64; ++y) {
      ASSERT_EQ(image.texel(32, y).a, 1) << y;
      ASSERT_EQ(image.texel(96, y).a, 1) << y;
      ASSERT_EQ(image.texel(64, y).a, 0) << y;
    }
  }
}

TEST(Tracing, LeavesWhatAFoldHidesClean) {
  // A Z seen from the front: the left third covers the fold and the start of the right third.
  Mesh folded = make_grid({3, 1}, 3, 1);
  const Vec2 profile[] = {{-1, 0.05}, {0.25, 0.05}, {-0.25, 0}, {1, 0}};
  for (size_t i = 0; i < 8; ++i) {
    Vec3& position = folded.positions.edit()[i];
    position = {profile[i % 4].x, position.y, profile[i % 4].y};
  }
  Model sheet(folded);
  const std::vector<StrokePoint> across{{{10, 150, 0}}, {{290, 150, 0}}};
  const TiledImage image =
      trace_screen(clear, {.radius = 12}, across, {{.orthographic = true}, {300, 300}, true},
                   sheet.target, serial);
  EXPECT_EQ(image.texel(40, 64).a, 1);
  EXPECT_EQ(image.texel(110, 64).a, 1);
  for (int x = 45; x < 98; ++x) ASSERT_EQ(image.texel(x, 64).a, 0) << x;
}

TEST(Tracing, CrossesTheSeamOfAGlobeAtAnEvenWidth) {
  Model globe(make_uv_sphere(1, 32));
  const std::vector<StrokePoint> path{{{1.1, 0, -1.1}}, {{-1.1, 0, -1.1}}};
  const TiledImage image = trace_path(clear, {.radius = 0.1}, path, globe.target, serial);
  for (int x = -12; x < 12; ++x) {
    double width = 0;
    for (int y = 0; y < 128; ++y) width += image.texel((x + 128) % 128, y).a;
    EXPECT_NEAR(width, 0.2 / pi * 128, 0.3) << x;
  }
  for (int x = 20; x < 108; ++x) ASSERT_EQ(image.texel(x, 64).a, 0);
}

TEST(Spline, ThroughFourPointsOfACircleIsNearlyThatCircle) {
  const std::vector<StrokePoint> points{
      {{1, 0, 0}, 0}, {{0, 1, 0}}, {{-1, 0, 0}}, {{0, -1, 0}}, {{1, 0, 0}}};
  const std::vector<StrokePoint> curve = spline_through(points);
  for (const StrokePoint& point : curve) EXPECT_NEAR(length(point.position), 1, 0.05);
  EXPECT_EQ(curve[curve.size() / 4].position, Vec3(0, 1, 0));
  EXPECT_EQ(curve[curve.size() / 8].pressure, 0.5);
}

}  // namespace
}  // namespace moulage::paint
