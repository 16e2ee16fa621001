#include "moulage/mesh/primitives.h"
#include "tests/cloth/fabric_support.h"

namespace moulage::cloth {
namespace {

Mesh tube(uint32_t around, uint32_t along, double radius, double height) {
  return sheet_of(around + 1, along + 1, [=](double u, double v) {
    return Vec3(radius * std::cos(2 * pi * u), height * (1 - v), radius * std::sin(2 * pi * u));
  });
}

std::vector<uint32_t> first(uint32_t count) {
  std::vector<uint32_t> indices(count);
  for (uint32_t i = 0; i < count; ++i) indices[i] = i;
  return indices;
}

TEST(FabricFaults, StackedSheetsStayInOrder) {
  const FabricSetup setup{
      .pieces = {{level_sheet(14, 0.4, 0.02)},
                 {irregular(level_sheet(12, 0.3, 0.5), 12, 1), {.density = 1.5}}},
      .obstacles = {{HalfSpace{}}}};
  FabricCloth cloth(setup, one_thread);
  run_uncrossed(cloth, setup, 60);
  const std::vector<Vec3> at = cloth.positions();
  EXPECT_LT(bounds_of(std::span(at).first(196)).max.y, 0.0025);
  const Box upper = bounds_of(std::span(at).subspan(196));
  EXPECT_GT(upper.min.y, 0.0035);
  EXPECT_LT(upper.min.y, 0.0045);
  EXPECT_LT(upper.max.y, 0.008);
}

TEST(FabricFaults, AFoldedSheetComesToRestAtAnySizeAndEvenIfItCannotSleep) {
  for (const uint32_t side : {16, 28, 40, 64}) {
    SCOPED_TRACE(side);
    FabricSetup setup = benchmark_scene("pile", side, true, std::min(side, 1024 / side));
    setup.surroundings.wind = {1e-9, 0, 0};  // Cloth in a wind never sleeps
    FabricCloth cloth(setup, one_thread);
    while (!cloth.at_rest() && cloth.seconds() < 6) cloth.step(one_thread);
    ASSERT_TRUE(cloth.at_rest());
    const std::vector<Vec3> rested = cloth.positions();
    run(cloth, 30);
    const std::vector<Vec3> before = cloth.positions();
    EXPECT_LT(farthest(before, rested), 1e-3);
    run(cloth, 1);
    EXPECT_LT(farthest(before, cloth.positions()), 5e-5);
    EXPECT_GT(cloth.substeps(), 0);
  }
}

TEST(FabricFaults, APileThatSleepsWakesWhenItsFloorMoves) {
  FabricCloth cloth(benchmark_scene("pile", 24, true), one_thread);
  run(cloth, 1);
  while (cloth.substeps() > 0 && cloth.seconds() < 6) cloth.step(one_thread);
  ASSERT_EQ(cloth.substeps(), 0);
  cloth.move_obstacle(0, Pose{{0, 0.01, 0}}.matrix());
  run(cloth, 1);
  EXPECT_GT(bounds_of(cloth.positions()).min.y, 0.01);
}

TEST(FabricFaults, APileGainsNoEnergy) {
  for (const uint32_t side : {12, 20, 32}) {
    FabricCloth cloth(benchmark_scene("pile", side, true), one_thread);
    double least = infinity;
    for (int frame = 0; frame < 70; ++frame) {
      const std::vector<Vec3> before = cloth.positions();
      cloth.step(one_thread);
      const std::vector<Vec3> now = cloth.positions();
      double height = 0;  // To which its energy would lift it
      for (size_t i = 0; i < now.size(); ++i) {
        height +=
            (now[i].y + length_squared((now[i] - before[i]) * 60.0) / (2 * 9.81)) / now.size();
      }
      ASSERT_LT(height, least + 0.02) << side << " on frame " << frame;
      least = std::min(least, height);
    }
    EXPECT_LT(least, 0.05) << side;
  }
}

TEST(FabricFaults, SelfCollisionLeavesCollidersWorking) {
  for (const bool self_collision : {false, true}) {
    FabricCloth cloth(benchmark_scene("sphere", 24, self_collision), one_thread);
    for (int frame = 0; frame < 50; ++frame) {
      cloth.step(one_thread);
      for (const Vec3& point : cloth.positions()) ASSERT_GT(distance(point, {0.5, 0.2, 0.5}), 0.2);
    }
    EXPECT_NEAR(bounds_of(cloth.positions()).max.y, 0.402, 0.004);
  }
}

TEST(FabricFaults, ATubePinnedAtItsTopKeepsItsLength) {
  const Box box = bounds_of(after({.pieces = {{tube(16, 60, 0.08, 2)}}, .pins = first(17)}, 60));
  EXPECT_NEAR(box.size().y, 2, 0.004);
  EXPECT_NEAR(box.size().x, 0.16, 0.01);  // Its curved rest shape is kept
}

TEST(FabricFaults, TheSameDrapeAtAnotherScaleOrPlaceIsTheSame) {
  const auto drape = [](double scale, const Vec3& offset) {
    FabricSetup setup{.pieces = {{level_sheet(16, scale, 0.22 * scale),
                                  {.bending = 1e-4 * scale * scale * scale,
                                   .thickness = 0.002 * scale,
                                   .stretch = 1e4 * scale,
                                   .shear = 5 * scale}}},
                      .obstacles = {ball(offset, 0.2 * scale)},
                      .surroundings = {.drag = 4 / std::sqrt(scale)},
                      .fps = 60 / std::sqrt(scale)};
    for (Vec3& point : setup.pieces[0].mesh.positions.edit()) point += offset;
    std::vector<Vec3> at = after(setup, 20);
    for (Vec3& point : at) point = (point - offset) / scale;
    return at;
  };
  const std::vector<Vec3> usual = drape(1, Vec3(0));
  EXPECT_LT(bounds_of(usual).min.y, -0.05);
  for (const double scale : {0.01, 100.0}) {
    EXPECT_LT(farthest(drape(scale, Vec3(0)), usual), 0.002) << scale;
  }
  EXPECT_LT(farthest(drape(1, Vec3(1e4)), usual), 0.002);
}

TEST(FabricFaults, AMeshFinerThanItsThicknessLiesFlat) {
  const Mesh fine = irregular(level_sheet(16, 0.03, 0.005), 16, 2);
  const std::vector<Vec3> at = after(
      {.pieces = {{fine, {.bending = 1e-7, .thickness = 0.005}}}, .obstacles = {{HalfSpace{}}}},
      15);
  EXPECT_LT(farthest(at, fine.positions), 1e-4);
}

TEST(FabricFaults, SliversDuplicatesAndSeamsNeitherBlowUpNorTear) {
  Mesh whole = level_sheet(16, 0.6, 0.25);
  std::vector<Vec3>& at = whole.positions.edit();
  at[100] = mix(at[100 + 1], at[100 + 16], 0.5) - Vec3(1e-7, 0, 0);  // A cap
  at[150] = at[151] - Vec3(2e-5, 0, 0);                              // Needles
  at[60] = at[61];                                                   // Triangles of no area
  Mesh soup;
  for (const uint32_t corner : whole.corners) {
    soup.corners.edit().push_back(soup.vertex_count());
    soup.positions.edit().push_back(at[corner]);
  }
  for (const uint32_t corner : {2, 1, 0, 5, 5, 5}) soup.corners.edit().push_back(corner);
  soup.positions.edit().emplace_back(9);  // No face uses it

  FabricCloth cloth({.pieces = {{soup}}, .obstacles = {ball(Vec3(0), 0.2)}}, one_thread);
  run(cloth, 60);
  std::vector<Vec3> now = cloth.positions();
  EXPECT_EQ(now.back(), Vec3(9));
  now.pop_back();
  for (size_t i = 0; i < now.size(); ++i) at[whole.corners[i]] = now[i];
  for (size_t i = 0; i < now.size(); ++i) ASSERT_EQ(now[i], at[whole.corners[i]]);
  EXPECT_LT(cloth.stretch().mean, 0.01);
  EXPECT_NEAR(bounds_of(now).max.y, 0.202, 0.005);
  EXPECT_LT(bounds_of(now).min.y, 0);
  EXPECT_EQ(cloth.crossings(one_thread), 0U);
}

TEST(FabricFaults, AStartThatCrossesIsReportedAndFallsAndCrossesNoMore) {
  const Mesh leaning = sheet_of(11, 11, [](double u, double v) {
    return Vec3(0.3 * u - 0.143, 0.411 + 0.2 * u, 0.3 * v - 0.16);
  });
  const FabricSetup setup{.pieces = {{level_sheet(12, 0.4, 0.5)}, {leaning}},
                          .obstacles = {{HalfSpace{}}}};
  std::string warning;
  FabricCloth cloth(setup,
                    Context({.threads = 1, .on_warning = [&](auto words) { warning = words; }}));
  const size_t at_start = count_crossings(cloth.positions(), all_corners(setup));
  ASSERT_GT(at_start, 10U);
  EXPECT_EQ(cloth.crossings_at_start(), at_start);
  EXPECT_TRUE(warning.starts_with(std::to_string(at_start) + " pairs"));
  run_uncrossed(cloth, setup, 60, at_start);
  EXPECT_LT(bounds_of(cloth.positions()).max.y, 0.06);
}

TEST(FabricFaults, AFlippedTriangleFreezesNothing) {
  Mesh sheet = level_sheet(16, 0.6, 0.3);
  sheet.positions.edit()[120].x += 0.06;
  const Box box = bounds_of(after({.pieces = {{sheet}}, .obstacles = {ball(Vec3(0), 0.15)}}, 40));
  EXPECT_LT(box.max.y, 0.17);
  EXPECT_LT(box.min.y, -0.05);
}

TEST(FabricFaults, RandomDropsOfIrregularMeshesNeverCrossAndComeToRest) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Pose pose{{0, 0.5, 0},
                    {random.uniform(0, 360), random.uniform(60, 120), random.uniform(0, 360)}};
    Mesh sheet = irregular(level_sheet(16, 0.6, 0), 16, seed);
    for (Vec3& point : sheet.positions.edit()) point = transform_point(pose.matrix(), point);
    const FabricSetup setup{.pieces = {{sheet, fabric_presets()[seed % 5].fabric}},
                            .obstacles = {{HalfSpace{}}},
                            .velocity = {random.uniform(-1, 1), random.uniform(-3, 0), 0}};
    FabricCloth cloth(setup, one_thread);
    run_uncrossed(cloth, setup, 60);
    while (!cloth.at_rest() && cloth.seconds() < 8) run_uncrossed(cloth, setup, 1);
    EXPECT_TRUE(cloth.at_rest());
    const Box box = bounds_of(cloth.positions());
    EXPECT_GT(box.min.y, 0);
    EXPECT_LT(box.min.y, 0.004);
    EXPECT_LT(box.max.y, 0.2);
  }
}

TEST(FabricFaults, AThrowAtTenMetresASecondStaysWithinTheStretchLimits) {
  FabricSetup setup = benchmark_scene("sphere", 32, true);
  setup.velocity = {0, -10, 0};
  FabricCloth cloth(setup, one_thread);
  for (int frame = 0; frame < 15; ++frame) {
    run_uncrossed(cloth, setup, 1);
    const Stretch stretch = grid_stretch(setup.pieces[0].mesh.positions, cloth.positions(), 32);
    EXPECT_LE(stretch.mean, 0.01) << frame;
    EXPECT_LE(stretch.p99, 0.05) << frame;
    EXPECT_GT(bounds_of(cloth.positions()).max.y, 0.39);
  }
}

TEST(FabricFaults, WringingCrossesNothing) {
  const Mesh sheet =
      sheet_of(10, 30, [](double u, double v) { return Vec3(0.2 * u - 0.1, -0.6 * v, 0); });
  FabricSetup setup{.pieces = {{sheet}}, .pins = first(10)};
  for (uint32_t i = 290; i < 300; ++i) setup.pins.push_back(i);
  FabricCloth cloth(setup, one_thread);
  for (int frame = 1; frame <= 90; ++frame) {
    const Pose turned{{0, 0.15 * frame / 90, 0}, {12.0 * frame, 0, 0}};
    for (uint32_t i = 290; i < 300; ++i)
      cloth.pull(i, transform_point(turned.matrix(), sheet.positions[i]));
    run_uncrossed(cloth, setup, 1);
  }
  EXPECT_LT(bounds_of(std::span<const Vec3>(cloth.positions()).subspan(140, 20)).size().x, 0.08);
}

}  // namespace
}  // namespace moulage::cloth
