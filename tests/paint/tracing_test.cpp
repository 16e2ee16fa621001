#include "moulage/paint/tracing.h"

#include "moulage/core/random.h"
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/primitives.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/paint/texture_medium.h"
#include "moulage/stroke/spline.h"
#include "tests/support/support.h"

namespace moulage::paint {
namespace {

const Context serial({.threads = 1});
const TiledImage clear(128, 128);

/// A mesh at the origin that is ready for strokes.
struct Model {
  LiveSurface surface;
  Atlas atlas;

  explicit Model(const Mesh& mesh)
      : surface(Surface(mesh, serial), serial), atlas(mesh, Mat4(1), {128, 128}, serial) {}

  TiledImage path(const Brush& brush, std::span<const StrokePoint> points,
                  const TiledImage& on = clear) {
    PaintStroke stroke(on, brush, serial);
    TextureMedium medium(atlas, stroke);
    trace_path({surface, {}, medium}, brush, points, serial);
    return stroke.image();
  }
  TiledImage screen(const Brush& brush, std::span<const StrokePoint> points,
                    const Camera& camera = {}) {
    PaintStroke stroke(clear, brush, serial);
    TextureMedium medium(atlas, stroke);
    ScreenTracer({surface, {}, medium}, brush, {camera, {300, 300}, true}).trace(points, serial);
    return stroke.image();
  }
};

TiledImage on_texels(const Brush& brush, std::span<const StrokePoint> points) {
  PaintStroke stroke(clear, brush, serial);
  TexelTracer(stroke, brush).trace(points, serial);
  return stroke.image();
}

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
      return std::array{on_texels(with(5), line({9, 11, 0}, {117, 120, 0}, n)),
                        sheet.path(with(0.04), line({-0.4, 0.4, 0.1}, {0.41, -0.41, 0}, n)),
                        sheet.screen(with(9), line({90, 90, 0}, {211, 211, 0}, n))};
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
       {sheet.path({.radius = 0.03}, path), sheet.screen({.radius = 5}, screen)}) {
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
  const TiledImage image = sheet.screen({.radius = 12}, across, {.orthographic = true});
  EXPECT_EQ(image.texel(40, 64).a, 1);
  EXPECT_EQ(image.texel(110, 64).a, 1);
  for (int x = 45; x < 98; ++x) ASSERT_EQ(image.texel(x, 64).a, 0) << x;
}

TEST(Tracing, LeavesTheFrontOfASlabAloneOnceTheStrokeHasGoneRoundToTheBack) {
  const Mesh mesh = triangulated(make_cube({1, 1, 0.02}, 12));
  Model slab(mesh);
  const std::vector<StrokePoint> round_the_rim{{{0.45, 0, 0.011}},
                                               {{0.501, 0, 0.011}},
                                               {{0.501, 0, -0.011}},
                                               {{0.45, 0, -0.011}},
                                               {{0.3, 0, -0.011}}};
  const TiledImage image = slab.path({.radius = 0.1, .spacing = 0.03}, round_the_rim);
  const auto alpha_at = [&](const Vec3& point) {
    const Place place = slab.atlas.place_of(nearest_point(slab.surface, {}, point).value());
    const Facet& facet = slab.atlas.facet(place.triangle);
    const Vec3 offset = place.position - facet.corners[0];
    const glm::ivec2 texel(facet.uvs.corners[0] +
                           Vec2(dot(offset, facet.to_texels[0]), dot(offset, facet.to_texels[1])));
    return image.texel(texel.x, texel.y).a;
  };
  EXPECT_EQ(alpha_at({0.42, 0, 1}), 1);
  EXPECT_EQ(alpha_at({0.28, 0, -1}), 1);
  EXPECT_EQ(alpha_at({0.28, 0, 1}), 0);
}

TEST(Tracing, CrossesTheSeamOfAGlobeAtAnEvenWidth) {
  Model globe(make_uv_sphere(1, 32));
  const std::vector<StrokePoint> path{{{1.1, 0, -1.1}}, {{-1.1, 0, -1.1}}};
  const TiledImage image = globe.path({.radius = 0.1}, path);
  for (int x = -12; x < 12; ++x) {
    double width = 0;
    for (int y = 0; y < 128; ++y) width += image.texel((x + 128) % 128, y).a;
    EXPECT_NEAR(width, 0.2 / pi * 128, 0.3) << x;
  }
  for (int x = 20; x < 108; ++x) ASSERT_EQ(image.texel(x, 64).a, 0);
}

/// A rough sheet whose UVs are jittered too, so that no two triangles lie alike in the image.
Mesh crumpled_sheet(int cells) {
  Mesh mesh = triangulated(make_grid(Vec2(1), cells, cells));
  Random random(2);
  for (Vec3& position : mesh.positions.edit()) {
    const Vec3 jitter(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1));
    position += jitter * (0.2 / cells) + Vec3(0, 0, 0.08 * std::sin(7 * position.x));
  }
  return mesh;
}

TEST(Tracing, GivesEachTexelOfARoughMeshWhatItsDistanceFromTheDabsCallsFor) {
  for (const int cells : {5, 24, 70}) {
    const Mesh mesh = crumpled_sheet(cells);
    Model sheet(mesh);
    Brush air = brush_named("airbrush");
    air.radius = 0.07;
    std::vector<std::pair<Dab, Place>> dabs;
    for (int i = 0; i < 90; ++i) {
      const Vec3 point(0.4 * std::sin(i / 11.0), 0.4 * std::sin(i / 23.0 - 1), 0);
      const Place place = sheet.atlas.place_of(nearest_point(sheet.surface, {}, point).value());
      dabs.emplace_back(Dab(air, {0.6}, 1 + i % 7 / 10.0, 0, Mat3(1)), place);
    }
    const auto painted = [&](const Context& context, size_t batch) {
      PaintStroke stroke(clear, air, context);
      TextureMedium medium(sheet.atlas, stroke);
      for (size_t i = 0; i < dabs.size(); ++i) {
        medium.add(dabs[i].first, dabs[i].second, {{0, 0, 1}}, 0);
        if (i % batch == 0) (void)stroke.image();
      }
      return stroke.image();
    };
    const TiledImage image = painted(serial, dabs.size());
    test::on_every_target(
        [&](const Context& context) { EXPECT_TRUE(painted(context, 3) == image) << cells; });

    for_each_uv_run(mesh, {128, 128}, 0, serial, [&](const UvRun& run) {
      for (int x = run.first_x; x <= run.last_x; ++x) {
        const Vec3 weights = run.triangle.weights({x + 0.5, run.y + 0.5});
        Vec3 point(0);
        for (int k = 0; k < 3; ++k)
          point += mesh.positions[mesh.corners[3 * run.index + k]] * weights[k];
        const auto expected = [&](double nearer) {
          double bare = 1;
          for (const auto& [dab, place] : dabs) {
            const double away = distance(point, place.position) - nearer;
            const double inside = std::clamp(1 - away / dab.reach, 0.0, 1.0);
            bare *= 1 - 0.3 * 0.6 * inside * inside * (3 - 2 * inside);
          }
          return 1 - bare;
        };
        // Beside an edge, the next triangle's margin may put the texel a little nearer.
        const bool is_inside = std::ranges::all_of(
            run.triangle.edges(-1.01),
            [&](const Vec3& edge) { return dot(edge, Vec3(x + 0.5, run.y + 0.5, 1)) > 0; });
        ASSERT_GT(image.texel(x, run.y).a, expected(0) - 1e-4) << cells;
        ASSERT_LT(image.texel(x, run.y).a, expected(is_inside ? 0 : 1.5 / 128) + 1e-4) << cells;
      }
    });
  }
}

TEST(Tracing, SmudgesAcrossTheSeamOfAGlobe) {
  Model globe(make_uv_sphere(1, 32));
  const std::vector<StrokePoint> blot{{{0.45, 0, -0.9}}}, path{blot[0], {{-0.45, 0, -0.9}}};
  const TiledImage before = globe.path({.radius = 0.35}, blot);
  Brush smudge = brush_named("smudge");
  smudge.radius = 0.25;
  smudge.flow = 1;
  const TiledImage after = globe.path(smudge, path, before);
  const int beyond = before.texel(9, 64).a > 0 ? 125 : 2;
  EXPECT_EQ(before.texel(beyond, 64).a, 0);
  EXPECT_GT(after.texel(beyond, 64).a, 0.3);
}

TEST(Tracing, MirrorsAndTurnsAStrokeWithItsNib) {
  Model sheet(make_grid(Vec2(1), 5, 5));
  Brush marker = brush_named("marker");
  marker.symmetry = {.mirror = {true, false, false}, .radial = 4, .radial_axis = 2};
  marker.radius = 6;
  const TiledImage flat = on_texels(marker, line({80, 20, 0}, {90, 45, 0}, 2));
  marker.radius = 6.0 / 128;
  const TiledImage laid =
      sheet.path(marker, line(Vec3(16, 44, 0) / 128.0, Vec3(26, 19, 0) / 128.0, 2));
  EXPECT_GT(flat.texel(85, 32).a, 0.4);
  EXPECT_LT(largest_difference(flat, laid), 0.01);
  for (int i = 0; i < 128 * 128; ++i) {
    const int x = i % 128, y = i / 128;
    ASSERT_NEAR(flat.texel(x, y).a, flat.texel(127 - x, y).a, 1e-3);
    ASSERT_NEAR(flat.texel(x, y).a, flat.texel(y, 127 - x).a, 1e-3);
  }
}

TEST(Tracing, SteadiesAShakyHand) {
  std::vector<StrokePoint> shaky;
  shaky.reserve(30);
  for (int i = 0; i < 30; ++i) shaky.push_back({{4 * i, i == 0 ? 64 : 58 + i % 2 * 12, 0}});
  EXPECT_GT(on_texels({.radius = 1.5}, shaky).texel(60, 69).a, 0.5);
  const TiledImage steady = on_texels({.radius = 1.5, .stabiliser = 20}, shaky);
  for (int x = 30; x < 90; ++x) {
    ASSERT_GT(steady.texel(x, 64).a, 0.3) << x;
    ASSERT_EQ(steady.texel(x, 69).a, 0) << x;
  }
}

TEST(Tracing, PassesOverHiddenFaces) {
  Mesh mesh = make_grid(Vec2(1), 4, 4);
  mesh.hidden = std::vector<uint8_t>(25);
  mesh.hidden.edit()[13] = 1;
  const TiledImage image =
      Model(mesh).path({.radius = 2}, std::vector<StrokePoint>{{{-0.3, 0, 0}}});
  EXPECT_EQ(image.texel(96, 64).a, 0);
  EXPECT_EQ(image.texel(96, 10).a, 1);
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
