#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "tests/sculpt/fixture.h"
#include "tests/sculpt/plain_dab.h"

namespace moulage::sculpt {
namespace {

using namespace test;

/// With a mask of values that 32 bits cannot hold.
Mesh masked(Mesh mesh) {
  for (const Vec3& p : mesh.positions)
    mesh.mask.edit().push_back(std::clamp(0.3 + p.x / 0.7, 0.0, 1.0));
  return mesh;
}

Mesh quad_ball() {
  Mesh ball = make_cube(Vec3(1), 12);
  for (Vec3& p : ball.positions.edit()) p = normalized(p);
  return roughened(ball, 0.01);
}

const Dab some_dab{{0.1, 0.2, 0.95}, 0.5, 0.7, 0, {0.03, -0.02, 0.05}};

TEST(Brushes, MatchTheirFormulasDabAfterDab) {
  for (const Mesh& start :
       {masked(shuffled(roughened(make_icosphere(1, 3), 0.01))), masked(quad_ball())}) {
    for (const Brush brush : all_brushes()) {
      if (brush == Brush::ClayStrips || brush == Brush::SmoothVolume) continue;
      SCOPED_TRACE(name_of(brush));
      Clay clay(start);
      Mesh expected = start;
      Random random(1);
      for (const double strength : {0.7, 0.05, 1.5, 0.4}) {
        Dab dab = some_dab;
        dab.center += random_vector(random, 0.1);
        dab.strength = strength;
        const bool invert = strength < 0.5;
        expected = plain_dab(expected, brush, invert, dab);
        clay.dab({brush, invert}, dab);
      }
      const Mesh result = clay.mesh();
      EXPECT_LT(largest_gap(result, expected), 1e-12);
      EXPECT_EQ(largest_gap(result, start) > 1e-3, brush != Brush::Mask);
      for (size_t i = 0; i < result.vertex_count(); ++i)
        ASSERT_NEAR(result.mask[i], expected.mask[i], 2e-12);
      expect_current(clay.live);
    }
  }
}

TEST(Brushes, GiveTheSameBitsOnEveryTargetAndThreadCount) {
  const Mesh start = masked(roughened(make_icosphere(1, 5), 0.002));
  const auto alpha = std::make_shared<Alpha>(Bitmap{2, 1, {90, 90, 90, 255, 255, 255, 255, 255}});
  std::optional<Mesh> first;
  on_every_target([&](const Context& context) {
    Clay clay(start, Pose{{}, {10, 20, 30}, {1, 1.2, 0.9}}.matrix(), context);
    for (const Brush brush : all_brushes()) {
      const bool odd = static_cast<int>(brush) % 2 == 1;
      clay.dab({brush, false, {.mirror = {true, false, false}}, odd, odd, odd ? alpha : nullptr},
               {some_dab.center, 1.3, 0.2, brush == Brush::Fill ? 0.035 : 0, some_dab.travel});
    }
    if (!first) first = clay.mesh();
    EXPECT_TRUE(clay.mesh() == *first);
  });
}

TEST(Brushes, AreRoundInTheWorldUnderScaleShearAndMirror) {
  const Mesh world = masked(roughened(make_icosphere(1, 3), 0.01));
  const Mat4 matrix =
      Pose{{5, 6, 7}, {}, {-3, 0.5, 1}}.matrix() * Pose{.rotation = {10, 40, 70}}.matrix();
  for (const Brush brush : all_brushes()) {
    const Mesh expected = Clay(world).dab({brush}, some_dab).mesh();
    const Mesh result =
        Clay(transformed(world, inverse(matrix)), matrix).dab({brush}, some_dab).mesh();
    EXPECT_LT(largest_gap(transformed(result, matrix), expected), 1e-12) << name_of(brush);
  }
}

TEST(Brushes, KeepTheirPrecisionTenKilometresOut) {
  const Mat4 far = Pose{{1e4, 0, 0}}.matrix();
  Dab dab = some_dab;
  dab.center.x += 1e4;
  const Mesh result = Clay(transformed(quad_ball(), far)).dab({Brush::Clay}, dab).mesh();
  EXPECT_LT(
      largest_gap(result, transformed(plain_dab(quad_ball(), Brush::Clay, false, some_dab), far)),
      1e-10);
}

TEST(Brushes, ChangeNothingAtZeroStrength) {
  Dab dab = some_dab;
  dab.strength = 0;
  dab.detail = 0.01;
  for (const Brush brush : all_brushes()) {
    EXPECT_EQ(Clay(quad_ball()).dab({brush}, dab).mesh(), quad_ball()) << name_of(brush);
  }
}

TEST(Brushes, MoveSplitVerticesAsOneAndKeepAllElse) {
  const Context context;
  const Mesh whole = quad_ball(), split = split_at_seams(whole, context);
  const Dab across_seams{normalized(Vec3(1)), 0.6, 1};
  for (const Brush brush : {Brush::Inflate, Brush::Smooth}) {
    Mesh result = Clay(split).dab({brush}, across_seams).mesh();
    const Mesh expected = split_at_seams(plain_dab(whole, brush, false, across_seams), context);
    EXPECT_LT(largest_gap(result, expected), 1e-12);
    result.positions = split.positions;
    EXPECT_EQ(result, split);
  }
}

TEST(Brushes, LeaveNoNaNOnBrokenMeshes) {
  Mesh flat = make_grid({1, 1}, 8, 8), two_sided = make_icosphere(1, 2);
  for (Vec3& p : flat.positions.edit()) p.y = 0;
  const Mesh sides[] = {two_sided, transformed(two_sided, Pose{.scale = {-1, -1, -1}}.matrix())};
  for (const Mesh& mesh : {tangle(300, 400, 3, 1), tangle(300, 200, 6, 2), flat, joined(sides),
                           cone(300), Mesh{.positions = {{0, 0, 0}, {0.1, 0, 0}}}, Mesh()}) {
    Clay clay(mesh);
    Random random(2);
    for (const double detail : {0.0, 0.5}) {
      for (const Brush brush : all_brushes()) {
        clay.dab({brush, true, {.mirror = {true, true, false}}, detail > 0, detail > 0},
                 {random_vector(random, 0.3), 0.9, 1, detail, {0.1, 0, 0}});
      }
    }
    EXPECT_NO_THROW(validate(clay.mesh()));
    expect_current(clay.live);
  }
}

TEST(Symmetry, KeepsAMeshSymmetricAndItsCentreLineOnThePlane) {
  const Mesh sphere = make_icosphere(1, 4);
  for (const Brush brush : all_brushes()) {
    Clay clay(sphere);
    for (int i = 0; i < 3; ++i) clay.dab({brush, false, {.mirror = {true, true, false}}}, some_dab);
    const Mesh result = clay.mesh();
    EXPECT_TRUE(is_symmetric(result, 0, 1e-12) && is_symmetric(result, 1, 1e-12)) << name_of(brush);
    for (size_t i = 0; i < sphere.vertex_count(); ++i) {
      ASSERT_NEAR(sphere.positions[i].x == 0 ? result.positions[i].x : 0, 0, 1e-14);
    }
  }
}

TEST(Symmetry, GivesTheCentreNoDoubleStrength) {
  const Mesh sphere = make_icosphere(1, 3);
  const Dab dab{{0, 0, 1}, 0.5};
  const Symmetry symmetry{.mirror = {true, false, false}, .radial = 5, .radial_axis = 2};
  EXPECT_LT(largest_gap(Clay(sphere).dab({.symmetry = symmetry}, dab).mesh(),
                        plain_dab(sphere, Brush::Draw, false, dab)),
            1e-12);
}

TEST(Symmetry, RepeatsAroundAnAxis) {
  const Mesh sphere = make_icosphere(1, 3);
  Mesh expected = sphere;
  for (const Vec3& center : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(-1, 0, 0), Vec3(0, 0, -1)}) {
    expected = plain_dab(expected, Brush::Crease, false, {center, 0.4});
  }
  const Mesh result =
      Clay(sphere).dab({Brush::Crease, false, {.radial = 4}}, {{1, 0, 0}, 0.4}).mesh();
  EXPECT_LT(largest_gap(result, expected), 1e-12);
}

TEST(SmoothBrush, KeepsTheOutlineAndCornersOfAnOpenSheet) {
  Mesh sheet = make_grid({2, 2}, 10, 10);
  for (Vec3& p : sheet.positions.edit()) p.x = p.x * std::abs(p.x);
  for (const Brush brush : {Brush::Smooth, Brush::SmoothVolume}) {
    Clay clay(sheet);
    for (int i = 0; i < 30; ++i) clay.dab({brush}, {{0.5, 0.5, 0}, 3, 1});
    const Mesh result = clay.mesh();
    EXPECT_NEAR(Shape(result).area, 4, 1e-12);
    EXPECT_EQ(result.positions[10], sheet.positions[10]);
    EXPECT_GT(distance(result.positions[8], sheet.positions[8]), 0.05);
  }
}

TEST(SmoothVolumeBrush, RemovesNoiseWithoutShrinking) {
  const Mesh rough = roughened(make_icosphere(1, 3), 0.02);
  const auto smoothed = [&](Brush brush) {
    Clay clay(rough);
    for (int i = 0; i < 40; ++i) clay.dab({brush}, {{0, 0, 1}, 1.5, 0.5});
    return Shape(clay.mesh());
  };
  const Shape before(rough), kept = smoothed(Brush::SmoothVolume);
  EXPECT_LT(smoothed(Brush::Smooth).volume, 0.95 * before.volume);
  EXPECT_NEAR(kept.volume / before.volume, 1, 0.002);
  EXPECT_LT(kept.area, 0.995 * before.area);
}

/// How far the vertex that started at a place has moved.
Vec3 move_at(const Mesh& before, const Mesh& after, const Vec3& place) {
  const size_t i = std::ranges::min_element(before.positions, {},
                                            [&](const Vec3& p) { return distance(p, place); }) -
                   before.positions.begin();
  return after.positions[i] - before.positions[i];
}

TEST(ThinShell, TheBackDoesNotCancelTheFront) {
  const Mesh slab = make_cube({2, 2, 0.02}, 20);
  const Dab dab{{0, 0, 0.01}, 0.5, 1};
  const Mesh both = Clay(slab).dab({}, dab).mesh();
  EXPECT_NEAR(move_at(slab, both, {0, 0, 1}).z, 0.05, 1e-12);
  EXPECT_GT(move_at(slab, both, {0, 0, -1}).z, 0.04);
  for (const BrushSettings& limit :
       {BrushSettings{.front_faces_only = true}, BrushSettings{.connected_only = true}}) {
    const Mesh front = Clay(slab).dab(limit, dab).mesh();
    EXPECT_NEAR(move_at(slab, front, {0, 0, 1}).z, 0.05, 1e-12);
    EXPECT_NEAR(move_at(slab, front, {0.3, 0.2, 1}).z, move_at(slab, both, {0.3, 0.2, 1}).z, 1e-15);
    EXPECT_EQ(move_at(slab, front, {0, 0, -1}), Vec3(0));
  }
}

TEST(Tips, AnAlphaIsUprightAndMirrorsWithItsDab) {
  // Only its top right pixel is white.
  std::vector<uint8_t> pixels(16);
  std::fill_n(&pixels[4], 4, 255);
  const BrushSettings settings{.symmetry = {.mirror = {true, false, false}},
                               .alpha = std::make_shared<Alpha>(Bitmap{2, 2, pixels})};
  const Mesh sheet = make_grid({4, 2}, 40, 20),
             result = Clay(sheet).dab(settings, {{1, 0, 0}, 0.6, 1}).mesh();
  const Mesh plain = Clay(sheet).dab({}, {{1, 0, 0}, 0.6, 1}).mesh();
  EXPECT_NEAR(move_at(sheet, result, {1.3, 0.3, 0}).z, move_at(sheet, plain, {1.3, 0.3, 0}).z,
              1e-12);
  EXPECT_NEAR(move_at(sheet, result, {0.7, 0.3, 0}).z, 0, 1e-12);
  EXPECT_NEAR(move_at(sheet, result, {1.3, -0.3, 0}).z, 0, 1e-12);
  EXPECT_TRUE(is_symmetric(result, 0, 1e-12));
}

TEST(Tips, ClayStripsLaysAFlatSquareAlongTheStroke) {
  const Mesh sheet = make_grid({4, 4}, 40, 40);
  const Mesh result = Clay(sheet).dab({Brush::ClayStrips}, {{0, 0, 0}, 1, 1, 0, {1, 1, 0}}).mesh();
  EXPECT_NEAR(move_at(sheet, result, {0, 0, 0}).z, 0.1, 1e-12);
  EXPECT_NEAR(move_at(sheet, result, {0.6, 0, 0}).z, 0.1, 1e-12);
  EXPECT_EQ(move_at(sheet, result, {0.5, 0.5, 0}).z, 0);
}

TEST(GrabBrush, HoldsWhatItFirstTookAndCanPutItBack) {
  const Mesh ball = quad_ball();
  Clay clay(ball);
  Sculptor grab = clay.with({Brush::Grab});
  grab.dab(some_dab, clay.context);
  for (const Vec3& delta : {Vec3(3, 0, 0), some_dab.travel}) grab.drag(delta, clay.context);
  EXPECT_LT(largest_gap(clay.mesh(), plain_dab(ball, Brush::Grab, false, some_dab)), 1e-12);
  grab.drag(Vec3(0), clay.context);
  EXPECT_EQ(clay.mesh(), ball);
  expect_current(clay.live);
}

}  // namespace
}  // namespace moulage::sculpt
