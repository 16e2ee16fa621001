#include "moulage/cloth/springs.h"

#include <set>

#include "moulage/core/random.h"
#include "tests/cloth/plain_springs.h"
#include "tests/support/support.h"

namespace moulage::cloth {
namespace {

const Context serial({.threads = 1});

// A small grid keeps these quick. Its points weigh what the classic ones do.
constexpr int side = 12, last = side - 1;
const ClassicGrid small{.columns = side, .rows = side};
const SpringSettings light{.density = 150.0 * side * side / 2500, .thickness = 0.04};

std::vector<Vec3> after(double seconds, const SpringSettings& settings,
                        const ClassicGrid& grid = small) {
  SpringCloth cloth(make_sheet(grid), settings);
  cloth.run(seconds, serial);
  return cloth.positions();
}

Box box_of(const std::vector<Vec3>& points) { return Mesh{.positions = points}.bounds(); }

SpringSettings hung(double ks, double density) {
  SpringSettings settings = light;
  settings.ks = ks;
  settings.density *= density;
  settings.damping = 0.5;
  settings.pinned = {{0, 0}, {last, 0}};
  return settings;
}

/// How far the middle of the top edge hangs below the pins, and how deep the folds are.
struct Drape {
  double sag, folds;
};

Drape drape_of(const SpringSettings& settings) {
  const std::vector<Vec3> points = after(4, settings);
  return {1 - points[side / 2].y, box_of(points).size().z};
}

TEST(ClassicGrid, SpansItsSizeFromTheOrigin) {
  const Mesh flat = make_sheet({.size = {2, 3}, .columns = 5, .rows = 4}).mesh;
  EXPECT_EQ(flat.positions[5 + 1], Vec3(0.5, 1, 1));
  EXPECT_EQ(flat.bounds(), (Box{{0, 1, 0}, {2, 1, 3}}));

  const Mesh upright = make_sheet({.size = {2, 3}, .upright = true}).mesh;
  EXPECT_EQ(Vec2(upright.positions[2499]), Vec2(2, 3));
  EXPECT_NEAR(upright.bounds().min.z, -0.001, 1e-5);
  EXPECT_NEAR(upright.bounds().max.z, 0.001, 1e-5);
  EXPECT_EQ(upright.find(attribute::uv)->row(2499)[1], 0) << "the top row has v = 0";

  const auto facing = [](const Mesh& mesh) {
    const auto corner = [&](int i) { return mesh.positions[mesh.corners[i]]; };
    return normalize(cross(corner(1) - corner(0), corner(2) - corner(0)));
  };
  EXPECT_GT(facing(flat).y, 0.99);
  EXPECT_GT(facing(upright).z, 0.99);
}

TEST(Springs, FallAsVerletsFormulaSays) {
  SpringSettings settings = light;
  settings.damping = 0;
  const double dt = 1.0 / 2700, steps = 1350;
  EXPECT_NEAR(after(0.5, settings)[17].y, 1 - 9.8 * dt * dt * steps * (steps + 1) / 2, 1e-9);
}

TEST(Springs, StretchByHookesLaw) {
  // Two columns, each a point of mass 0.5 · 2 · 8 ÷ 4 on a spring.
  const SpringSettings settings{.density = 8,
                                .ks = 1000,
                                .damping = 2,
                                .shearing = false,
                                .pinned = {{0, 0}, {1, 0}},
                                .gravity = {0, 0, 10}};
  const auto points = after(3, settings, {.size = {0.5, 2}, .columns = 2, .rows = 2});
  EXPECT_NEAR(points[2].z, 2 + 2 * 10 / 1000.0, 1e-9);
}

TEST(Springs, MatchThePlainVersionInEveryClassicScene) {
  for (test::SpringScene& scene : test::classic_scenes(13)) {
    // Softer and lower, to reach the colliders and the stretch limit soon.
    scene.settings.ks = 500;
    scene.settings.thickness *= 1.04;
    const bool upright = scene.sheet.mesh.positions[0].y == 0;
    for (Vec3& position : scene.sheet.mesh.positions.edit()) position.y += upright ? 1e-3 : -0.55;
    SpringCloth cloth(scene.sheet, scene.settings);
    test::PlainSprings plain(scene.sheet, scene.settings);
    // Buckling magnifies rounding, so those scenes stop sooner.
    const int frames = upright || !scene.settings.pinned.empty() ? 12 : 45;
    for (int frame = 0; frame < frames; ++frame) cloth.step(serial), plain.step();
    const std::vector<Vec3> points = cloth.positions();
    for (size_t i = 0; i < points.size(); ++i) {
      ASSERT_LT(distance(points[i], plain.position(i)), 1e-6) << scene.name << ", point " << i;
    }
  }
}

TEST(Springs, GiveTheSameBitsOnEveryTargetAndThreadCount) {
  // Three bands, with every part of the model at work from the first substep.
  const Sheet sheet = make_sheet({.columns = 91, .rows = 93, .upright = true});
  const SpringSettings settings{.ks = 50,
                                .thickness = 0.007,
                                .pinned = {{0, 92}, {90, 92}, {45, 45}},
                                .gravity = {300, -3000, 900},
                                .fps = 450,
                                .substeps = 6,
                                .colliders = {{{{0.5, 0.5, 0.202}, 0.2, 0.3}}, {{}}}};
  test::PlainSprings plain(sheet, settings);
  plain.step(), plain.step();
  std::vector<Vec3> first;
  test::on_every_target([&](const Context& context) {
    SpringCloth cloth(sheet, settings);
    cloth.step(context), cloth.step(context);
    if (first.empty()) first = cloth.positions();
    EXPECT_TRUE(cloth.positions() == first);
  });
  for (size_t i = 0; i < first.size(); ++i) ASSERT_LT(distance(first[i], plain.position(i)), 1e-9);
}

TEST(Springs, SagLessAndFoldLessWhenStiffer) {
  const Drape soft = drape_of(hung(500, 1)), stiff = drape_of(hung(20000, 1));
  EXPECT_GT(soft.sag, 1.5 * stiff.sag);
  EXPECT_GT(soft.folds, 1.5 * stiff.folds);
}

TEST(Springs, SagMoreAndFoldMoreWhenDenser) {
  const Drape thin = drape_of(hung(5000, 0.3)), dense = drape_of(hung(5000, 10));
  EXPECT_GT(dense.sag, 1.5 * thin.sag);
  EXPECT_GT(dense.folds, 1.5 * thin.folds);
}

TEST(Springs, KeepSwingingOnlyWithLowDamping) {
  const auto swing_past_the_pins = [](double damping) {
    SpringSettings settings = hung(5000, 1);
    settings.damping = damping;
    SpringCloth cloth(make_sheet(small), settings);
    cloth.run(2, serial);
    double furthest = 0;
    while (cloth.seconds() < 4) {
      cloth.step(serial);
      furthest = std::max(furthest, -cloth.positions().back().z);
    }
    return furthest;
  };
  EXPECT_GT(swing_past_the_pins(0.005), 0.4);
  EXPECT_LT(swing_past_the_pins(0.4), 0.05);
}

TEST(Springs, DrapeWiderOnTheSphereWhenStifferAndStayOutside) {
  const SphereCollider ball{{0.5, 0.75, 0.5}, 0.2, 0.3};
  double narrower = 0;
  for (const double ks : {500, 5000, 50000}) {
    SpringSettings settings{.ks = ks, .thickness = 0.02, .colliders = {{ball}}};
    const std::vector<Vec3> points = after(1.2, settings, {.columns = 20, .rows = 20});
    double spread = 0;
    for (const Vec3& point : points) {
      EXPECT_GT(distance(point, ball.center), ball.radius - 1e-12);
      spread += length(Vec2(point.x, point.z) - 0.5) / points.size();
    }
    EXPECT_GT(spread, 1.02 * narrower) << "ks " << ks;
    EXPECT_NEAR(box_of(points).max.y, 0.95, 0.01);
    narrower = spread;
  }
}

TEST(Springs, ComeToRestOnThePlaneFromEitherSide) {
  for (const double up : {1, -1}) {
    SpringSettings settings = light;
    settings.colliders.planes = {{.normal = {0, 3 * up, 0}}};
    SpringCloth cloth(make_sheet(small), settings);
    cloth.run({}, serial);
    EXPECT_TRUE(cloth.at_rest());
    EXPECT_LT(cloth.seconds(), 2);
    EXPECT_GT(box_of(cloth.positions()).min.y, -2e-9);
    EXPECT_LT(box_of(cloth.positions()).max.y, 1e-3) << "the clearance makes points hop a little";
  }
}

TEST(Springs, GiveUpWaitingForRestAfterTenSeconds) {
  SpringCloth cloth(make_sheet({.columns = 2, .rows = 2}), {});
  cloth.run({}, serial);
  EXPECT_EQ(cloth.frames(), 900);
  EXPECT_FALSE(cloth.at_rest());
}

TEST(Springs, TreatAPointOnThePlaneAsOnTheNormalsSide) {
  SpringSettings settings = light;
  settings.colliders.planes = {{.point = {0, 1, 0}}};
  EXPECT_NEAR(after(0.2, settings)[5].y, 1, 1e-3);
  settings.colliders.planes[0].normal = {0, -1, 0};
  EXPECT_LT(after(0.2, settings)[5].y, 0.9);
}

TEST(Springs, HoldTheirLayersApartInAPile) {
  const auto closest_pair = [](double thickness) {
    const SpringSettings settings{.thickness = thickness, .colliders = {{}, {{}}}};
    const auto points = after(1.5, settings, {{0.1, 1}, 3, 30, true});
    double closest = infinity;
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t j = 0; j < i; ++j) closest = std::min(closest, distance(points[i], points[j]));
    }
    return closest;
  };
  EXPECT_GT(closest_pair(0.016), 0.028);
  EXPECT_LT(closest_pair(0), 0.02);
}

TEST(Springs, CanEachBeSwitchedOffAndShownAlone) {
  const auto offsets = [](bool structural, bool shearing, bool bending, size_t count) {
    const SpringSettings settings{
        .structural = structural, .shearing = shearing, .bending = bending};
    const std::vector<uint32_t> ends = SpringCloth(make_sheet(small), settings).springs();
    EXPECT_EQ(ends.size(), 2 * count);
    std::set<int> found;
    for (size_t i = 0; i < ends.size(); i += 2) found.insert(ends[i + 1] - ends[i]);
    return found;
  };
  EXPECT_EQ(offsets(true, false, false, 2 * side * last), (std::set{1, side}));
  EXPECT_EQ(offsets(false, true, false, 2 * last * last), (std::set{side - 1, side + 1}));
  EXPECT_EQ(offsets(false, false, true, 2 * side * (side - 2)), (std::set{2, 2 * side}));

  // Diagonals join only points of one colour of a chessboard, so the others fall away.
  SpringSettings settings{.thickness = 0, .structural = false, .bending = false};
  settings.pinned = {{0, 0}};
  const std::vector<Vec3> points = after(2, settings);
  EXPECT_GT(points[side + 1].y, 0.8);
  EXPECT_LT(points[1].y, -1);
}

TEST(Springs, StretchByATenthAtMostAndLeavePinsAlone) {
  const SpringSettings settings{.ks = 1, .shearing = false, .pinned = {{0, 0}, {1, 0}}};
  const auto points = after(3, settings, {.columns = 2, .rows = 2});
  EXPECT_EQ(points[0], Vec3(0, 1, 0));
  EXPECT_EQ(points[1], Vec3(1, 1, 0));
  EXPECT_NEAR(distance(points[0], points[2]), 1.1, 1e-12);
}

TEST(Springs, TakeMoreSubstepsRatherThanBlowUp) {
  EXPECT_EQ(SpringCloth(make_sheet({}), {.ks = 50000}).substeps(), 30);
  for (const double damping : {0, 100}) {
    SpringSettings settings = hung(1e6, 0.1);
    settings.damping = damping;
    SpringCloth cloth(make_sheet(small), settings);
    EXPECT_GT(cloth.substeps(), 300);
    cloth.run(0.2, serial);
    EXPECT_GT(box_of(cloth.positions()).min.y, 0.75) << "no point outruns free fall by much";
    EXPECT_LT(box_of(cloth.positions()).max.y, 1.02);
  }
}

TEST(Springs, StartCalmlyInsideASphere) {
  SpringSettings settings = light;
  settings.colliders.spheres = {{{0, 1, 0}, 0.05}};
  EXPECT_LT(box_of(after(0.1, settings)).max.y, 1.15);
}

TEST(Springs, BehaveTheSameFarFromTheOrigin) {
  const Vec3 away(1e4, -2e4, 3e4);
  Sheet sheet = make_sheet(small);
  for (Vec3& position : sheet.mesh.positions.edit()) position += away;
  SpringCloth cloth(sheet, hung(5000, 1));
  cloth.run(0.3, serial);
  EXPECT_LT(distance(cloth.positions().back() - away, after(0.3, hung(5000, 1)).back()), 1e-5);
}

TEST(Springs, NameSettingsThatCannotWork) {
  const Sheet sheet = make_sheet(small);
  EXPECT_ERROR("too stiff for density", SpringCloth(sheet, {.density = 1e-6, .ks = 1e9}));
  EXPECT_ERROR("density is 0", SpringCloth(sheet, {.density = 0}));
  EXPECT_ERROR("damping is -1", SpringCloth(sheet, {.damping = -1}));
  EXPECT_ERROR("thickness of 5", SpringCloth(sheet, {.thickness = 5}));
  EXPECT_ERROR("pin [12, 0]", SpringCloth(sheet, {.pinned = {{side, 0}}}));
  EXPECT_ERROR("normal", SpringCloth(sheet, {.colliders = {{}, {{.normal = Vec3(0)}}}}));
  EXPECT_ERROR("1 × 50 points", make_sheet({.columns = 1}));
  EXPECT_ERROR("out of range", SpringCloth(sheet, {.gravity = {0, 1e300, 0}}).step(serial));
}

TEST(Springs, ReportProgressAndStopWhenCancelled) {
  std::atomic<bool> cancel = false;
  const Context context({.cancel = &cancel, .on_progress = [&](std::string_view, double done) {
                           cancel = done >= 0.1;
                         }});
  SpringCloth cloth(make_sheet(small), light);
  EXPECT_THROW(cloth.run(1, context), Cancelled);
  EXPECT_EQ(cloth.frames(), 9);
}

TEST(Neighbours, HoldEveryClosePairAsPointsWander) {
  Random random(7);
  const auto jitter = [&](double size) {
    const double x = random.uniform(-size, size), y = random.uniform(-size, size);
    return Vec3(x, y, random.uniform(-size, size));
  };
  std::vector<Vec3> positions(301);
  for (Vec3& position : positions) position = jitter(0.4);
  Neighbours neighbours(0.1, 0.05);
  int pairs = 0;
  for (int round = 0; round < 20; ++round) {
    for (Vec3& position : positions) position += jitter(0.006) + 1.0;
    neighbours.update(Points(positions), serial);
    for (int i = 0; i < 301; ++i) {
      for (int j = 0; j < 301; ++j) {
        if (i == j || distance(positions[i], positions[j]) > 0.1) continue;
        ASSERT_TRUE(std::ranges::binary_search(neighbours.offsets(i / block_size), j - i));
        ++pairs;
      }
    }
  }
  EXPECT_GT(pairs, 1000);
}

}  // namespace
}  // namespace moulage::cloth
