

#include "moulage/core/error.h"
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/primitives.h"
#include "moulage/mesh/triangulate.h"
#include "tests/cloth/fabric_support.h"
#include "tests/support/support.h"

namespace moulage::cloth {
namespace {

Mat4 moved_by(const Vec3& offset) { return Pose{offset}.matrix(); }

/// Of the cloth's triangles with an obstacle's, or with each other.
size_t crossings_with(const FabricSetup& setup, std::vector<Vec3> at, const Mesh& obstacle) {
  std::vector<uint32_t> corners = all_corners(setup);
  const Mesh triangles = triangulated(obstacle);
  for (const uint32_t corner : triangles.corners) corners.push_back(at.size() + corner);
  at.insert(at.end(), obstacle.positions.begin(), obstacle.positions.end());
  return count_crossings(at, corners);
}

TEST(Fabric, IsTheSameAtAnyThreadCountAndSimdWidth) {
  FabricSetup setup = benchmark_scene("pile", 36, true);
  setup.pins = {1295};
  setup.velocity = {0, -2, 0};
  setup.obstacles.push_back({make_icosphere(0.08, 2)});
  setup.surroundings.wind = {0, 0, 1};
  const auto result = [&](const Context& context) {
    FabricCloth cloth(setup, context);
    for (int frame = 0; frame < 12; ++frame) cloth.step(context);
    return cloth.positions();
  };
  const std::vector<Vec3> expected = result(one_thread);
  test::on_every_target([&](const Context& context) { EXPECT_TRUE(result(context) == expected); });
}

TEST(Fabric, TheBenchmarkScenesKeepTheirLimitsAndMove) {
  for (const auto& [name, top] : {std::pair("hang", 1.1), {"sphere", 0.41}, {"pile", 0.2}}) {
    const FabricSetup setup = benchmark_scene(name, 28, true);
    FabricCloth cloth(setup, one_thread);
    for (int frame = 0; frame < 45; ++frame) {
      run_uncrossed(cloth, setup, 1);
      const Stretch stretch = grid_stretch(setup.pieces[0].mesh.positions, cloth.positions(), 28);
      ASSERT_LE(stretch.mean, 0.01) << name;
      ASSERT_LE(stretch.p99, 0.05) << name;
    }
    EXPECT_LT(bounds_of(cloth.positions()).max.y, top);
    EXPECT_LT(bounds_of(cloth.positions()).min.y, 0.4);
  }
}

TEST(Fabric, CornersAndSpikesOfAMeshDoNotPokeThrough) {
  for (const Mesh& solid : {make_cube(Vec3(0.3), 1), make_cube({0.004, 0.3, 0.004}, 1)}) {
    const FabricSetup setup{.pieces = {{irregular(level_sheet(14, 0.7, 0.3), 14, 3)}},
                            .obstacles = {{solid}}};
    FabricCloth cloth(setup, one_thread);
    for (int frame = 0; frame < 30; ++frame) {
      cloth.step(one_thread);
      ASSERT_EQ(crossings_with(setup, cloth.positions(), solid), 0U) << frame;
    }
    EXPECT_NEAR(bounds_of(cloth.positions()).max.y, 0.15, 0.04);
    EXPECT_LT(bounds_of(cloth.positions()).min.y, 0.05);
  }
}

TEST(Fabric, HangsOverARodThatIsThinnerThanItsCells) {
  const Box box = bounds_of(after({.pieces = {{level_sheet(12, 0.6, 0.1)}},
                                   .obstacles = {{Capsule{{0, 0, -1}, {0, 0, 1}, 0.003}}}},
                                  50));
  EXPECT_NEAR(box.max.y, 0.005, 0.02);
  EXPECT_LT(box.min.y, -0.2);
}

TEST(Fabric, DoesNotTunnelThroughAThinMesh) {
  const Box box = bounds_of(after({.pieces = {{level_sheet(8, 0.3, 0.3)}},
                                   .obstacles = {{level_sheet(2, 2, 0)}},
                                   .velocity = {0, -50, 0}},
                                  10));
  EXPECT_GT(box.min.y, 0);
  EXPECT_LT(box.max.y, 0.02);
}

TEST(Fabric, AFastObstacleTakesTheClothWithIt) {
  const Mesh globe = make_icosphere(0.15, 2);
  for (const int kind : {0, 1, 2}) {
    FabricCloth cloth({.pieces = {{level_sheet(15, 0.6, 0.3)}},
                       .obstacles = {kind == 0 ? ball(Vec3(0), 0.15) : Obstacle{globe}}},
                      one_thread);
    for (int frame = 1; frame <= 6; ++frame) {
      const Vec3 at(0, 0.2 * frame, 0);  // 12 m/s
      std::vector<Vec3> points(globe.positions.begin(), globe.positions.end());
      for (Vec3& point : points) point += at;
      kind == 2 ? cloth.deform_obstacle(0, points) : cloth.move_obstacle(0, moved_by(at));
      cloth.step(one_thread);
      for (const Vec3& point : cloth.positions()) ASSERT_GT(distance(point, at), 0.147) << kind;
    }
    EXPECT_GT(cloth.positions()[112].y, 1.34) << kind;
  }
}

TEST(Fabric, FrictionCarriesClothOnAMovingFloorUnlessItHasNone) {
  for (const Obstacle& floor : {Obstacle{HalfSpace{}}, Obstacle{level_sheet(3, 4, 0)}}) {
    for (const double friction : {0.0, 0.5}) {
      FabricCloth cloth(
          {.pieces = {{level_sheet(5, 0.2, 0.002)}}, .obstacles = {{floor.shape, friction}}},
          one_thread);
      for (int frame = 1; frame <= 60; ++frame) {
        cloth.move_obstacle(0, moved_by({0.5 * frame * frame / 3600, 0, 0}));
        cloth.step(one_thread);
      }
      EXPECT_NEAR(cloth.positions()[12].x, friction, 0.01);
    }
  }
}

TEST(Fabric, AStartInsideAnObstacleIsPushedOutToOneSide) {
  for (const Obstacle& obstacle : {ball(Vec3(0), 0.12), Obstacle{make_icosphere(0.12, 3)}}) {
    for (const double height : {0.0, 0.08}) {
      const FabricSetup setup{.pieces = {{level_sheet(21, 0.6, height)}}, .obstacles = {obstacle}};
      FabricCloth cloth(setup, one_thread);
      for (const Vec3& point : cloth.positions()) ASSERT_GT(length(point), 0.119);
      run_uncrossed(cloth, setup, 20);
      EXPECT_NEAR(bounds_of(cloth.positions()).max.y, 0.122, 0.003);
      EXPECT_LT(cloth.stretch().mean, 0.01);
    }
  }
  for (const Obstacle& floor : {Obstacle{HalfSpace{}}, Obstacle{level_sheet(3, 4, 0)}}) {
    EXPECT_NEAR(after({.pieces = {{level_sheet(5, 0.2, 0)}}, .obstacles = {floor}}, 10)[7].y, 0.002,
                2e-4);
  }
}

TEST(Fabric, PinsStayExactlyAndFollowAndLetGo) {
  const Mesh sheet = level_sheet(10, 0.5, 0.3);
  FabricCloth cloth({.pieces = {{sheet}}, .pins = {0, 9}}, one_thread);
  run(cloth, 10);
  const Vec3 target = sheet.positions[9] + Vec3(-0.03, 0.02, 0);
  cloth.pull(9, target);
  run(cloth, 5);
  EXPECT_EQ(cloth.positions()[0], sheet.positions[0]);
  EXPECT_EQ(cloth.positions()[9], target);
  cloth.set_pins({});
  run(cloth, 30);
  EXPECT_LT(bounds_of(cloth.positions()).max.y, -0.3);
}

TEST(Fabric, StitchesCloseTwoPanelsAroundABody) {
  const auto panel = [](double z) {
    return sheet_of(12, 8, [=](double u, double v) { return Vec3(0.4 * u - 0.2, -0.25 * v, z); });
  };
  FabricSetup setup{.pieces = {{panel(0.15)}, {panel(-0.15)}},
                    .obstacles = {{Capsule{{0, -1, 0}, {0, 1, 0}, 0.1}}},
                    .surroundings = {.gravity = Vec3(0), .drag = 5}};
  for (uint32_t row = 0; row < 8; ++row) {
    for (const uint32_t k : {12 * row, 12 * row + 11}) setup.stitches.push_back({k, k + 96});
  }
  FabricCloth cloth(setup, one_thread);
  run(cloth, 60);
  const std::vector<Vec3> at = cloth.positions();
  for (const auto& [a, b] : setup.stitches) EXPECT_EQ(at[a], at[b]);
  for (const Vec3& point : at) EXPECT_GT(std::hypot(point.x, point.z), 0.1);
  EXPECT_LT(cloth.stretch().mean, 0.01);
  EXPECT_EQ(cloth.crossings(one_thread), 0U);
}

TEST(Fabric, AFlatSheetThatIsSewnToItselfRollsUpWithItsFrontOutside) {
  FabricSetup setup{.pieces = {{irregular(level_sheet(16, 1, 0), 16, 4)}},
                    .surroundings = {.gravity = Vec3(0)}};
  for (uint32_t row = 0; row < 16; ++row) setup.stitches.push_back({16 * row, 16 * row + 15});
  FabricCloth cloth(setup, one_thread);
  for (int frame = 0; frame < 30; ++frame) {
    cloth.step(one_thread);
    ASSERT_LT(cloth.stretch().mean, 0.01) << frame;
  }
  const std::vector<Vec3> at = cloth.positions();
  for (const auto& [a, b] : setup.stitches) {
    EXPECT_EQ(at[a], at[b]);
    EXPECT_GT(at[a + 8].y, at[a].y + 0.15);
  }
  EXPECT_EQ(cloth.crossings(one_thread), 0U);
}

TEST(Fabric, ASeamThatIsTooTightStaysOpenAndSaysSo) {
  // A metre of cloth, over a ball of 1.6 m round.
  FabricSetup setup{.pieces = {{level_sheet(16, 1, 0.3)}},
                    .obstacles = {{Capsule{Vec3(0), Vec3(0), 0.25}}}};
  for (uint32_t row = 0; row < 16; ++row) setup.stitches.push_back({16 * row, 16 * row + 15});
  std::string warning;
  const Context context({.threads = 1, .on_warning = [&](auto words) { warning = words; }});
  FabricCloth cloth(setup, context);
  for (int frame = 0; frame < 70; ++frame) {
    cloth.step(context);
    ASSERT_LT(cloth.stretch().mean, 0.01) << frame;
  }
  EXPECT_LT(length(bounds_of(cloth.positions()).center()), 0.1);
  EXPECT_TRUE(warning.starts_with("a seam stays open")) << warning;
}

TEST(Fabric, OneStitchLiftsAHeavyPanelAndHoldsItThroughAJerk) {
  const auto panel = [](double top) {
    return sheet_of(8, 8, [=](double u, double v) { return Vec3(0.5 * u, top - 0.5 * v, 0); });
  };
  FabricCloth cloth({.pieces = {{panel(0)}, {panel(-0.7), {.density = 0.7}}},
                     .pins = {3},
                     .stitches = {{59, 67}}},
                    one_thread);
  run(cloth, 40);
  for (int frame = 1; frame <= 10; ++frame) {
    cloth.pull(3, panel(0).positions[3] + Vec3(0, 0.08 * frame, 0));
    cloth.step(one_thread);
    ASSERT_EQ(cloth.positions()[59], cloth.positions()[67]) << frame;
  }
}

TEST(Fabric, WindLiftsAHangingSheetAndLighterClothHigher) {
  const auto hem = [](double density, double wind) {
    const Mesh sheet =
        sheet_of(6, 10, [](double u, double v) { return Vec3(0.3 * u, -0.5 * v, 0); });
    return after({.pieces = {{sheet, {.density = density}}},
                  .pins = {0, 1, 2, 3, 4, 5},
                  .surroundings = {.drag = 0, .wind = {0, 0, wind}}},
                 240)
        .back();
  };
  // A plate leans until its weight balances the pressure: ρ·g·sin θ = 0.72·(w·cos θ)².
  const Vec3 leaning = hem(0.3, 2);
  const double angle = std::atan2(leaning.z, -leaning.y);
  EXPECT_NEAR(0.3 * 9.81 * std::sin(angle), 0.72 * std::pow(2 * std::cos(angle), 2), 0.15);
  EXPECT_GT(hem(0.06, 2).y, leaning.y + 0.1);
}

TEST(Fabric, RefusesNonsenseByName) {
  const auto refusal = [](const std::function<void(FabricSetup&)>& spoil) -> std::string {
    FabricSetup setup{{{level_sheet(3, 1, 0)}}};
    spoil(setup);
    try {
      after(setup, 1);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  const auto names = [](const std::string& message, const char* words) {
    EXPECT_NE(message.find(words), std::string::npos) << message;
  };
  names(refusal([](auto& s) { s.pieces[0].fabric.density = -1; }), "density is -1");
  names(refusal([](auto& s) { s.pins = {9}; }), "pin 9 is out of range");
  names(refusal([](auto& s) { s.stitches = {{0, 12}}; }), "vertex 12 is out of range");
  names(refusal([](auto& s) { s.pieces[0].mesh.corners = {}; }), "no faces");
  names(refusal([](auto& s) { s.pieces[0].mesh.corners = {0, 1, 2}; }), "no area");
  names(refusal([](auto& s) { s.obstacles = {ball(Vec3(0), 0)}; }), "radius is 0");
  names(refusal([](auto& s) { s.obstacles = {{HalfSpace{{}, Vec3(0)}}}; }), "normal");
}

TEST(Fabric, CanBeCancelledWithinAFrame) {
  std::atomic<bool> cancel{false};
  const Context context({.threads = 2, .cancel = &cancel});
  FabricCloth cloth(benchmark_scene("hang", 40, false), context);
  cancel = true;
  EXPECT_THROW(cloth.step(context), Cancelled);
}

}  // namespace
}  // namespace moulage::cloth
