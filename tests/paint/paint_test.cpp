#include "moulage/core/random.h"
#include "moulage/image/flatten.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/paint/flood.h"
#include "moulage/paint/texture_medium.h"
#include "tests/support/support.h"

namespace moulage::paint {
namespace {

const Context serial({.threads = 1});

Brush brush(std::string_view name, double radius, Color color = {1, 0, 0}) {
  Brush result = brush_named(name);
  result.radius = radius;
  result.color = color;
  return result;
}

/// A dab on one patch, or at a place of an atlas.
struct Touch {
  Dab dab;
  Patch patch;
  Atlas* atlas = nullptr;
  Place place;
};

Touch flat_dab(const Brush& with, Vec2 center, double pressure = 1, const Mat2& shape = Mat2(1)) {
  const FlatDab dab(with, {pressure}, shape);
  return {dab.dab(), dab.at(center)};
}

Touch mesh_dab(Atlas& atlas, const Brush& with, uint32_t triangle, const Vec3& point,
               double pressure = 1) {
  const Dab dab(with, {pressure}, 1, atlas.facet(triangle).texel, Mat3(1, 0, 0, 0, -1, 0, 0, 0, 1));
  return {dab, {}, &atlas, {point, {0, 0, 1}, triangle}};
}

TiledImage painted(const TiledImage& image, const Brush& with, const std::vector<Touch>& dabs,
                   const Context& context = serial, bool shows_each = false) {
  PaintStroke stroke(image, with, context);
  std::optional<TextureMedium> medium;
  for (const Touch& each : dabs) {
    if (each.atlas && !medium) medium.emplace(*each.atlas, stroke);
    if (each.atlas) medium->add(each.dab, each.place, {each.place.normal}, 0);
    if (!each.atlas) stroke.add(each.dab, {&each.patch, 1});
    if (shows_each) (void)stroke.image();
  }
  return stroke.image();
}

std::vector<Touch> line(const Brush& with, Vec2 from, Vec2 to, double pressure = 1) {
  std::vector<Touch> dabs;
  const int steps = static_cast<int>(distance(from, to) / (with.radius * with.spacing));
  for (int i = 0; i <= steps; ++i)
    dabs.push_back(flat_dab(with, mix(from, to, 1.0 * i / steps), pressure));
  return dabs;
}

/// The sum of alpha over the image.
double ink_in(const TiledImage& image) {
  double sum = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sum += image.texel(x, y).a;
  }
  return sum;
}

TEST(Ink, CoversTheAreaOfItsDiscWithASmoothEdge) {
  const Brush ink = brush("ink", 30);
  const TiledImage image = painted({128, 128}, ink, {flat_dab(ink, {60.3, 70.5})});
  EXPECT_NEAR(ink_in(image), pi * 900, 1);
  EXPECT_EQ(image.texel(88, 70), Vec4(1, 0, 0, 1));
  EXPECT_NEAR(image.texel(30, 70).a, 0.7, 0.1);
  EXPECT_EQ(image.texel(91, 70).a, 0);
}

TEST(Ink, TakesItsSizeFromPressureAndLeavesNothingAtZero) {
  const Brush ink = brush("ink", 30);
  const auto area = [&](double pressure) {
    return ink_in(painted({128, 128}, ink, {flat_dab(ink, {64, 64}, pressure)}));
  };
  EXPECT_NEAR(area(0.5), pi * 225, 2);
  EXPECT_EQ(area(0), 0);
}

TEST(Ink, DrawsAHairlineWithoutGaps) {
  const Brush ink = brush("ink", 0.2);
  const TiledImage image = painted({64, 64}, ink, line(ink, {0, 10}, {64, 31}));
  for (int x = 1; x < 63; ++x) {
    double across = 0;
    for (int y = 0; y < 64; ++y) across += image.texel(x, y).a;
    EXPECT_NEAR(across, 0.42, 0.05) << x;
  }
}

TEST(Opacity, IsACeilingWithinAStrokeAndBuildsUpBetweenStrokes) {
  for (const char* name : {"ink", "airbrush"}) {
    Brush faint = brush(name, 10);
    faint.opacity = 0.4;
    const std::vector<Touch> scrubbing(100, flat_dab(faint, {20.5, 20.5}));
    const TiledImage once = painted({40, 40}, faint, scrubbing);
    EXPECT_NEAR(once.texel(20, 20).a, 0.4, 1e-4);
    EXPECT_NEAR(painted(once, faint, scrubbing).texel(20, 20).a, 1 - 0.6 * 0.6, 1e-4);
  }
}

TEST(Opacity, OfFivePercentReachesFullInTwoHundredPasses) {
  Brush faint = brush("ink", 4);
  faint.opacity = 0.05;
  TiledImage image(16, 16);
  for (int pass = 0; pass < 200; ++pass) image = painted(image, faint, {flat_dab(faint, {8, 8})});
  EXPECT_EQ(flatten(image, plain_bitmap(16, 16, {0, 0, 0, 0}), serial).pixel(8, 8)[3], 255);
}

TEST(Airbrush, BuildsUpByItsFlowTimesPressure) {
  const Brush air = brush("airbrush", 20);
  const TiledImage image = painted({64, 64}, air, std::vector(3, flat_dab(air, {32.5, 32.5}, 0.5)));
  EXPECT_NEAR(image.texel(32, 32).a, 1 - std::pow(1 - air.flow / 2, 3), 1e-4);
  for (int x = 32; x < 52; ++x) EXPECT_GT(image.texel(x, 32).a, image.texel(x + 1, 32).a);
}

TEST(Eraser, ClearsItsMiddleInOnePassAndLeavesPinkAtItsEdge) {
  TiledImage red(128, 64);
  red.fill({1, 0, 0});
  const Brush eraser = brush("eraser", 20);
  const TiledImage image = painted(red, eraser, line(eraser, {0, 32}, {128, 32}));
  EXPECT_EQ(image.texel(64, 40), Vec4(0));
  const Bitmap on_white = flatten(image, plain_bitmap(128, 64, {1, 1, 1}), serial);
  const uint8_t* edge = on_white.pixel(64, 48);
  EXPECT_EQ(edge[0], 255);
  EXPECT_NEAR(edge[1], 128, 30);
  EXPECT_TRUE(painted({128, 64}, eraser, line(eraser, {0, 0}, {99, 50})).blank());
}

TEST(FlatDab, IsRoundOnStretchedAndShearedTexels) {
  const Vec3 across(0.03, 0, 0), down(0.005, 0.01, 0);
  const Brush ink = brush("ink", 0.5);
  const TiledImage image =
      painted({128, 128}, ink, {flat_dab(ink, {64, 64}, 1, texel_shape(across, down))});
  for (int i = 0; i < 128 * 128; ++i) {
    const int x = i % 128, y = i / 128;
    const double away = length(across * (x - 63.5) + down * (y - 63.5));
    if (std::abs(away - 0.5) > 0.016) {
      ASSERT_EQ(image.texel(x, y).a, away < 0.5);
    }
  }
}

TEST(FlatDab, MayLieFarOutsideOrCoverEverything) {
  const Brush ink = brush("ink", 5), huge = brush("ink", 1e9);
  EXPECT_TRUE(painted({70, 70}, ink, {flat_dab(ink, {-1e30, 1e30})}).blank());
  EXPECT_EQ(ink_in(painted({70, 70}, huge, {flat_dab(huge, {3, 3})})), 4900);
}

/// A square of cells at `corner`, whose UVs span a quarter of the image each way.
Mesh square(Vec3 corner, Vec3 right, Vec3 down, Vec2f uv, int cells = 1) {
  Mesh mesh = triangulated(make_grid(Vec2(1), cells, cells));
  std::vector<float> uvs;
  for (Vec3& position : mesh.positions.edit()) {
    const Vec2 share(position.x + 0.5, 0.5 - position.y);
    position = corner + right * share.x + down * share.y;
    uvs.insert(uvs.end(), {uv.x + float(share.x / 4), uv.y + float(share.y / 4)});
  }
  mesh.attributes = {};
  mesh.set({.name = std::string(attribute::uv), .width = 2, .values = std::move(uvs)});
  return mesh;
}

constexpr Vec3 right(1, 0, 0), down(0, -1, 0), back(0, 0, -1);

TiledImage dab_on(const std::vector<Mesh>& parts, const Brush& with, const Vec3& point) {
  Atlas surface(joined(parts), Mat4(1), {256, 256}, serial);
  const uint32_t under = surface.walk({}, point).value().triangle;
  return painted({256, 256}, with, {mesh_dab(surface, with, under, point)});
}

/// By the cells along a square's side. Large triangles get patches, and small ones maps.
class MeshDabsOnCells : public testing::TestWithParam<int> {
 protected:
  static Mesh cut_square(Vec3 corner, Vec3 along, Vec3 across, Vec2f uv) {
    return square(corner, along, across, uv, GetParam());
  }
};
INSTANTIATE_TEST_SUITE_P(, MeshDabsOnCells, testing::Values(1, 8));

TEST(MeshDabs, EqualAFlatDabOnAScaledGrid) {
  const Mat4 scale = Pose{.position = {1e4, 0, 0}, .scale = {3, 1, 1}}.matrix();
  Atlas surface(make_grid({1, 1}, 9, 9), scale, {200, 200}, serial);
  for (const char* name : {"ink", "airbrush"}) {
    const Brush with = brush(name, 0.4);
    const TiledImage on_mesh =
        painted({200, 200}, with, {mesh_dab(surface, with, 80, {1e4, 0, 0})});
    const TiledImage flat =
        painted({200, 200}, with, {flat_dab(with, {100, 100}, 1, Mat2(3, 0, 0, 1) / 200.0)});
    for (int i = 0; i < 200 * 200; ++i) {
      ASSERT_NEAR(on_mesh.texel(i % 200, i / 200).a, flat.texel(i % 200, i / 200).a, 1e-3);
    }
  }
}

TEST_P(MeshDabsOnCells, CrossASeamAndABoxsEdgeWithAMarginButNoStreak) {
  for (const Vec3& onward : {right, back}) {
    const TiledImage image = dab_on({cut_square(Vec3(0), right, down, {0.125, 0.125}),
                                     cut_square(right, onward, down, {0.625, 0.5})},
                                    brush("ink", 0.25), {1, -0.5, 0});
    // Two half discs of 16 texels' radius, each with one more column.
    EXPECT_NEAR(ink_in(image), pi * 256 + 2 * 32, 3);
    EXPECT_EQ(image.texel(96, 64).a, 1);
    EXPECT_EQ(image.texel(97, 64).a, 0);
    EXPECT_EQ(image.texel(170, 160).a, 1);
  }
}

TEST_P(MeshDabsOnCells, LeaveTheBackOfASlabAndALooseSheetClean) {
  const Vec3 thin = back * 0.01;
  const TiledImage image =
      dab_on({cut_square(Vec3(0), right, down, {0, 0}), cut_square(right, thin, down, {0.5, 0}),
              cut_square(right + thin, -right, down, {0, 0.5}),
              cut_square(-thin, right, down, {0.5, 0.5})},
             brush("ink", 0.3), {0.9, -0.5, 0});
  EXPECT_EQ(image.texel(60, 32).a, 1);
  EXPECT_EQ(image.texel(160, 32).a, 1) << "the rim";
  for (size_t tile = 8; tile < 16; ++tile) EXPECT_EQ(image.tile(tile), nullptr);
}

TEST_P(MeshDabsOnCells, WrapUvsOutsideTheImage) {
  const TiledImage image = dab_on({cut_square(Vec3(0), right, down, {-0.125, 2.25})},
                                  brush("ink", 0.25), {0.5, -0.5, 0});
  EXPECT_NEAR(ink_in(image), pi * 256, 2);
  EXPECT_EQ(image.texel(0, 96).a, 1);
  EXPECT_EQ(image.texel(255, 96).a, 1);
}

TEST_P(MeshDabsOnCells, PaintTexelsThatMirroredHalvesShareFromEitherSide) {
  const std::vector halves{cut_square(Vec3(0), right, down, {0.125, 0.125}),
                           cut_square(Vec3(0), -right, down, {0.125, 0.125})};
  Atlas both(joined(halves), Mat4(1), {256, 256}, serial);
  Atlas one(halves[0], Mat4(1), {256, 256}, serial);
  const Brush air = brush("airbrush", 0.3);
  const auto dab_at = [&](Atlas& atlas, double x) {
    Touch touch = mesh_dab(atlas, air, atlas.walk({}, {x, -0.5, 0}).value().triangle, {x, -0.5, 0});
    touch.place.normal = {};  // The second half faces the other way
    return painted({256, 256}, air, {touch});
  };
  const TiledImage expected = dab_at(one, 0.1);
  for (const double x : {0.1, -0.1}) {
    const TiledImage image = dab_at(both, x);
    for (int i = 32; i < 96; ++i) ASSERT_NEAR(image.texel(i, 64).a, expected.texel(i, 64).a, 1e-4);
  }
}

TEST(MeshDabs, NeedUvs) {
  EXPECT_ERROR("no UVs", Atlas(make_icosphere(1, 0), Mat4(1), {8, 8}, serial));
}

TEST(Pencil, ShowsThePapersToothAndDarkensWithPressure) {
  const Brush pencil = brush("pencil", 12);
  const auto drawn = [&](double pressure) {
    return painted({128, 32}, pencil, line(pencil, {0, 16}, {128, 16}, pressure));
  };
  const TiledImage light = drawn(0.35);
  int bare = 0;
  for (int x = 0; x < 128; ++x) bare += light.texel(x, 16).a == 0;
  EXPECT_TRUE(bare > 20 && bare < 108) << bare;
  EXPECT_GT(ink_in(drawn(1)), 4 * ink_in(light));
}

TEST(Marker, IsBroadOneWayAndEvenWithinAStroke) {
  Brush marker = brush("marker", 20);
  marker.angle = 0;
  const TiledImage down_it = painted({64, 64}, marker, line(marker, {32, -20}, {32, 90}));
  const TiledImage across = painted({64, 64}, marker, line(marker, {-20, 32}, {90, 32}));
  EXPECT_NEAR(ink_in(across) / ink_in(down_it), marker.roundness, 0.01);
  for (int y = 0; y < 64; ++y) ASSERT_NEAR(down_it.texel(32, y).a, marker.opacity, 1e-4);
}

TEST(Smudge, DragsColourAlongAndFadesIt) {
  const Brush red = brush("ink", 40), smudge = brush("smudge", 12);
  const TiledImage blot = painted({160, 64}, red, {flat_dab(red, {0, 32})});
  const TiledImage image = painted(blot, smudge, line(smudge, {20, 32}, {140, 32}));
  EXPECT_GT(image.texel(50, 32).a, 0.3);
  EXPECT_GT(image.texel(50, 32).a, image.texel(80, 32).a);
  EXPECT_NEAR(image.texel(50, 32).r, image.texel(50, 32).a, 1e-3) << "as red as ever";
  EXPECT_EQ(image.texel(50, 50), blot.texel(50, 50));

  TiledImage even(70, 70);
  even.fill({0.2, 0.4, 0.6});
  const TiledImage rubbed = painted(even, smudge, line(smudge, {-30, 60}, {99, 75}));
  for (int i = 0; i < 4900; ++i)
    ASSERT_LT(distance(rubbed.texel(i % 70, i / 70), even.texel(0, 0)), 1e-3);
}

/// 32 × 16 pixels of white, of which the middle of the left half is black.
Bitmap left_half() {
  Bitmap image = plain_bitmap(32, 16, {1, 1, 1});
  for (int y = 2; y < 14; ++y) {
    for (int x = 2; x < 16; ++x) std::fill_n(&image.rgba.edit()[size_t{4} * (32 * y + x)], 3, 0);
  }
  return image;
}

TEST(Tip, StampsWhatStandsOutInItsOwnProportionsAndTurns) {
  Brush stamp = brush("ink", 32);
  stamp.tip = std::make_shared<Tip>(left_half(), Tip::Use::Shape);
  const TiledImage upright = painted({96, 96}, stamp, {flat_dab(stamp, {48, 48})});
  EXPECT_NEAR(ink_in(upright), 28 * 24, 1);
  EXPECT_EQ(upright.texel(30, 48), Vec4(1, 0, 0, 1));
  stamp.angle = 90;
  EXPECT_EQ(painted({96, 96}, stamp, {flat_dab(stamp, {48, 48})}).texel(48, 66).a, 1);
  stamp.radius = 4;
  EXPECT_NEAR(ink_in(painted({96, 96}, stamp, {flat_dab(stamp, {48, 48})})), 28 * 24 / 64.0, 0.1);
}

TEST(AlphaLock, ChangesColoursAndNeverTheShape) {
  const Brush soft = brush("airbrush", 25);
  const TiledImage cloud = painted({64, 64}, soft, {flat_dab(soft, {32, 32})});
  for (const std::string& name : brush_names()) {
    Brush with = brush(name, 20, {0, 0, 1});
    with.alpha_locked = true;
    const TiledImage image = painted(cloud, with, line(with, {0, 30}, {64, 36}));
    for (int i = 0; i < 4096; ++i) {
      ASSERT_NEAR(image.texel(i % 64, i / 64).a, cloud.texel(i % 64, i / 64).a, 1e-4) << name;
    }
    if (name == "ink") {
      EXPECT_EQ(image.texel(32, 32), Vec4(0, 0, 1, 1) * cloud.texel(32, 32).a);
    }
  }
}

TEST(Flood, StopsAtALineAndReachesUnderItsEdge) {
  const Brush ink = brush("ink", 2, {0, 0, 0});
  const TiledImage art = painted({150, 90}, ink, line(ink, {40, -5}, {140, 95}));
  const Bitmap look = flatten(art, plain_bitmap(150, 90, {1, 1, 1}), serial);
  const TiledImage image = flooded({150, 90}, look, {{5, 80}}, brush("ink", 1), nullptr, serial);
  for (int i = 0; i < 150 * 89; ++i) {
    const int x = i % 150, y = i / 150, beyond = x - y - 45;
    if (beyond <= -2 || beyond >= 0) {
      ASSERT_EQ(image.texel(x, y).a, beyond < 0) << x << ", " << y;
    }
  }
}

TEST(Flood, CrossesASeamButNotAGap) {
  const Atlas atlas(joined(std::vector{square(Vec3(0), right, down, {0.125, 0.125}),
                                       square(right, back, down, {0.625, 0.5}),
                                       square(-back, right, down, {0.125, 0.625})}),
                    Mat4(1), {256, 256}, serial);
  const TiledImage image = flooded({256, 256}, plain_bitmap(256, 256, {1, 1, 1}),
                                   {.seed = {60, 60}, .grow = 0}, brush("ink", 1), &atlas, serial);
  EXPECT_EQ(image.texel(200, 150).a, 1);
  EXPECT_NEAR(ink_in(image), 2 * 66 * 66, 8);
}

TEST(PaintStroke, GivesTheSameTexelsHoweverItIsBatchedOrRun) {
  TiledImage original(150, 140);
  original.fill({0.2, 0.9, 0.4, 0.7});
  Atlas surface(make_grid({150, 140}, 3, 3), Mat4(1), {150, 140}, serial);
  original = painted(original, brush("ink", 30), {flat_dab(brush("ink", 30), {70, 70})});
  std::vector<std::string> names = brush_names();
  names.emplace_back("tip");
  for (const std::string& name : names) {
    Brush with = brush(name == "tip" ? "airbrush" : name, 23);
    if (name == "tip") with.tip = std::make_shared<Tip>(left_half(), Tip::Use::Shape);
    with.opacity = 0.8;
    Random random(5);
    std::vector<Touch> dabs;
    for (int i = 0; i < 12; ++i) {
      const double x = random.uniform(-9, 160), y = random.uniform(-9, 150);
      dabs.push_back(flat_dab(with, {x, y}, random.uniform()));
      dabs.push_back(mesh_dab(surface, with, 8, {x / 8, y / 8, 0}, random.uniform()));
    }
    const TiledImage at_once = painted(original, with, dabs);
    EXPECT_FALSE(at_once == original);
    test::on_every_target([&](const Context& context) {
      EXPECT_TRUE(painted(original, with, dabs, context) == at_once) << name;
      EXPECT_TRUE(painted(original, with, dabs, context, true) == at_once) << name;
    });
  }
}

TEST(Brush, NamesAreSuggested) { EXPECT_ERROR("\"airbrush\"", brush_named("airbush")); }

}  // namespace
}  // namespace moulage::paint
