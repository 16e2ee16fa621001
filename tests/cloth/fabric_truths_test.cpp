#include <map>

#include "tests/cloth/fabric_support.h"

namespace moulage::cloth {
namespace {

TEST(FabricTruths, FallsFreelyAtAnyFrameRateAndSubstepCount) {
  for (const auto& [fps, substeps] : {std::pair(60, 0), {2, 0}, {240, 0}, {60, 288}}) {
    FabricSetup setup{{{level_sheet(8, 1, 1)}}, {}, {}, {}, {.drag = 0}};
    setup.fps = fps;
    setup.substeps = substeps;
    const double first = 4.905 / (fps * fps);
    EXPECT_NEAR(1 - after(setup, 1)[0].y, first, 0.005 * first) << fps;
    for (const Vec3& point : after(setup, fps))
      EXPECT_NEAR(1 - point.y, 4.905, 0.005 * 4.905) << fps;
  }
}

TEST(FabricTruths, DragSetsTheSpeedOfAFall) {
  FabricCloth cloth({{{level_sheet(4, 1, 0)}}, {}, {}, {}, {.drag = 5}}, one_thread);
  run(cloth, 120);
  const double before = cloth.positions()[0].y;
  run(cloth, 60);
  EXPECT_NEAR(before - cloth.positions()[0].y, 9.81 / 5, 0.01);
}

TEST(FabricTruths, ALimpStripHangsAsACatenary) {
  for (const auto& [span, sag] : {std::pair(0.5, 0.398194), {0.8, 0.265438}, {0.9, 0.190709}}) {
    const Mesh strip = sheet_of(3, 51, [](double u, double v) { return Vec3(v, 0, 0.04 * u); });
    FabricCloth cloth({.pieces = {{strip, {.bending = 0}}},
                       .pins = {0, 1, 2, 150, 151, 152},
                       .surroundings = {.drag = 6},
                       .self_collision = false},
                      one_thread);
    for (int frame = 1; frame <= 180; ++frame) {
      const Vec3 moved((span - 1) * std::min(1.0, frame / 40.0), 0, 0);
      for (const uint32_t end : {150, 151, 152}) cloth.pull(end, strip.positions[end] + moved);
      cloth.step(one_thread);
    }
    EXPECT_NEAR(-bounds_of(cloth.positions()).min.y, sag, 0.02 * sag) << span;
  }
}

TEST(FabricTruths, AClampedStripBendsAsTheElasticaDoes) {
  for (const auto& [gamma, slope] :
       {std::pair(3, 0.3646), {8, 0.8843}, {10, 1.0668}, {30, 2.547}}) {
    constexpr double reach = 0.1, cell = reach / 100;
    const Mesh strip = sheet_of(
        2, 102, [&](double u, double v) { return Vec3((101 * v - 1) * cell, 0, u * cell); });
    const Fabric fabric{.density = 0.2, .bending = 0.2 * 9.81 * reach * reach * reach / gamma};
    const Vec3 tip = after({.pieces = {{strip, fabric}},
                            .pins = {0, 1, 2, 3},
                            .surroundings = {.drag = 20 + 40.0 / gamma},
                            .self_collision = false},
                           gamma < 30 ? 18 + gamma * 2 : 70)
                         .back();
    EXPECT_NEAR(-tip.y / tip.x, slope, 0.05 * slope) << gamma;
  }
}

/// A patch on level ground, under gravity that leans by that slope.
FabricSetup patch_on_slope(double slope, bool on_mesh) {
  return {.pieces = {{level_sheet(4, 0.1, 0.002)}},
          .obstacles = {on_mesh ? Obstacle{level_sheet(90, 6, 0)} : Obstacle{HalfSpace{}}},
          .surroundings = {.gravity = 9.81 * normalized({slope, -1, 0}), .drag = 0}};
}

TEST(FabricTruths, FrictionHoldsAPatchForAMinuteWithNoCreep) {
  for (const bool on_mesh : {false, true}) {
    FabricCloth cloth(patch_on_slope(0.48, on_mesh), one_thread);
    run(cloth, 30);
    const std::vector<Vec3> settled = cloth.positions();
    EXPECT_LT(settled[0].x + 0.05, 1e-3);
    run(cloth, 3600);
    EXPECT_LT(farthest(settled, cloth.positions()), 1e-7) << on_mesh;
  }
}

TEST(FabricTruths, APatchOnASteeperSlopeSlidesByCoulombsLaw) {
  for (const bool on_mesh : {false, true}) {
    for (const double slope : {0.6, 1.0}) {
      const double expected = 9.81 * (slope - 0.5) / std::hypot(slope, 1) / 2;
      const double slid = after(patch_on_slope(slope, on_mesh), 60)[0].x + 0.05;
      EXPECT_NEAR(slid, expected, 0.05 * expected) << on_mesh;
    }
  }
}

/// Cusick's test: the share of a disc's overhang that is left in its shadow, in percent.
double drape_coefficient(const Fabric& fabric, bool regular) {
  constexpr uint32_t side = 41;
  constexpr double outer = 0.15, stand = 0.09;
  Mesh disc = level_sheet(side, 2 * outer, 0);
  if (!regular) disc = irregular(disc, side, 7);
  std::vector<uint32_t> inside;
  for (size_t i = 0; i < disc.corners.size(); i += 3) {
    const uint32_t* at = disc.corners.data() + i;
    if (length(disc.positions[at[0]] + disc.positions[at[1]] + disc.positions[at[2]]) < 3 * outer) {
      inside.insert(inside.end(), at, at + 3);
    }
  }
  disc.corners = inside;
  FabricSetup setup{.pieces = {{disc, fabric, Vec3(1, 0, 0)}}, .surroundings = {.drag = 12}};
  for (uint32_t i = 0; i < disc.vertex_count(); ++i) {
    if (length(disc.positions[i]) <= stand) setup.pins.push_back(i);
  }
  const auto shadow = [&](std::span<const Vec3> at) {
    constexpr int pixels = 200;
    constexpr double pixel = 2.2 * outer / pixels;
    std::vector<uint8_t> covered(pixels * pixels);
    for (size_t i = 0; i < inside.size(); i += 3) {
      Vec2 p[3];
      for (int k = 0; k < 3; ++k)
        p[k] = Vec2(at[inside[i + k]].x, at[inside[i + k]].z) / pixel + 100.37;
      const glm::ivec2 low = min(min(p[0], p[1]), p[2]), high = max(max(p[0], p[1]), p[2]);
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          int left = 0;
          for (int k = 0; k < 3; ++k) {
            const Vec2 along = p[(k + 1) % 3] - p[k];
            left += along.x * (y - p[k].y) > along.y * (x - p[k].x);
          }
          covered[y * pixels + x] |= left % 3 == 0;
        }
      }
    }
    return std::ranges::count(covered, 1) * pixel * pixel - pi * stand * stand;
  };
  return 100 * shadow(after(setup, 50)) / shadow(disc.positions);
}

TEST(FabricTruths, EachPresetDrapesInItsRangeOnRegularAndIrregularMeshes) {
  const std::map<std::string_view, std::pair<double, double>> ranges{{"silk", {20, 40}},
                                                                     {"wool", {40, 70}},
                                                                     {"leather", {47, 70}},
                                                                     {"cotton", {60, 76}},
                                                                     {"denim", {70, 90}}};
  ASSERT_EQ(fabric_presets().size(), ranges.size());
  for (const auto& [name, fabric] : fabric_presets()) {
    const double regular = drape_coefficient(fabric, true);
    EXPECT_GE(regular, ranges.at(name).first) << name;
    EXPECT_LE(regular, ranges.at(name).second) << name;
    EXPECT_NEAR(drape_coefficient(fabric, false), regular, 5) << name;
  }
}

TEST(FabricTruths, ThreadsStretchByTheirStiffness) {
  const Mesh strip = sheet_of(3, 21, [](double u, double v) { return Vec3(0.1 * u, -v, 0); });
  const std::vector<Vec3> at = after({.pieces = {{strip, {.density = 0.2, .stretch = 100}}},
                                      .pins = {0, 1, 2},
                                      .surroundings = {.drag = 30}},
                                     60);
  const double expected = 0.2 * 9.81 / (2 * 100);
  EXPECT_NEAR(-at.back().y - 1, expected, 0.1 * expected);
}

TEST(FabricTruths, AStripCutOnTheBiasGivesMoreThanOneCutAlongTheThreads) {
  const auto drop = [](const Vec3& warp) {
    const Mesh strip = sheet_of(5, 21, [](double u, double v) { return Vec3(0.2 * u, -v, 0); });
    return -after({.pieces = {{strip, {}, warp}},
                   .pins = {0, 1, 2, 3, 4},
                   .surroundings = {.drag = 20}},
                  60)
                .back()
                .y -
           1;
  };
  EXPECT_LT(drop({1, 0, 0}), 0.002);
  EXPECT_GT(drop({1, 1, 0}), 0.02);
}

}  // namespace
}  // namespace moulage::cloth
