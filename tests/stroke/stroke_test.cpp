#include "moulage/mesh/primitives.h"
#include "moulage/stroke/curve.h"
#include "moulage/stroke/path.h"
#include "moulage/stroke/symmetry.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

std::vector<StrokePoint> line(int events) {
  std::vector<StrokePoint> points(events);
  for (int i = 0; i < events; ++i)
    points[i] = {Vec3(30, 40, 0) * (i / (events - 1.0)), i / (events - 1.0)};
  return points;
}

TEST(Spacer, GivesTheSameDabsForTwoEventsOrTwoHundred) {
  const auto few = resample(line(2), 0.1), many = resample(line(200), 0.1);
  ASSERT_EQ(few.size(), 501);
  ASSERT_EQ(many.size(), 501);
  for (size_t i = 0; i < few.size(); ++i) {
    EXPECT_NEAR(length(few[i].position), 0.1 * i, 1e-11);
    EXPECT_NEAR(distance(few[i].position, many[i].position), 0, 1e-11);
    EXPECT_NEAR(many[i].pressure, i / 500.0, 1e-11);
  }
}

TEST(Spacer, RefusesAStrokeOfEndlessDabs) {
  EXPECT_ERROR("larger radius", resample(line(2), 1e-9));
}

TEST(Stabiliser, TrailsByItsLengthAndDampsAShake) {
  Stabiliser stabiliser(5);
  Vec3 last(0);
  double widest = 0;
  for (int x = 0; x <= 100; ++x) {
    stabiliser.move_to({{x, x == 0 ? 0 : x % 2 * 2 - 1, 0}}, [&](const StrokePoint& point) {
      last = point.position;
      widest = std::max(widest, std::abs(last.y));
    });
  }
  EXPECT_NEAR(last.x, 95, 0.5);
  EXPECT_LT(widest, 0.2);
}

TEST(Curve, InterpolatesAndIsLevelBeyondItsPoints) {
  const Curve curve({{0.25, 0.5}, {0.75, 1}});
  EXPECT_EQ(curve(0), 0.5);
  EXPECT_EQ(curve(0.5), 0.75);
  EXPECT_EQ(curve(1), 1);
  EXPECT_EQ(Curve::linear()(0.3), 0.3);
  EXPECT_ERROR("rising", Curve({{0.5, 0}, {0.5, 1}}));
}

TEST(Symmetry, CombinesTurnsAndMirrors) {
  const auto copies =
      Symmetry{.mirror = {false, false, true}, .radial = 4, .radial_axis = 2}.copies();
  ASSERT_EQ(copies.size(), 8);
  EXPECT_EQ(copies[0], Mat3(1));
  EXPECT_EQ(copies[1] * Vec3(1, 0, 2), Vec3(0, 1, 2));
  EXPECT_EQ(copies[6] * Vec3(1, 0, 2), Vec3(-1, 0, -2));
}

TEST(LayPath, SpacesAChordEvenlyAlongTheSurface) {
  const Context context;
  const LiveSurface sphere(Surface(make_icosphere(1, 5), context), context);
  const StrokePoint chord[] = {{{1, 0, 0}}, {{0, 1, 0}}};
  const auto points = lay_path(chord, 0.05, sphere, {}, context);
  EXPECT_EQ(points.size(), 32);  // π/2 ÷ 0.05, and the first
  for (size_t i = 1; i < points.size(); ++i) {
    EXPECT_NEAR(length(points[i].position), 1, 2e-3);
    EXPECT_NEAR(distance(points[i - 1].position, points[i].position), 0.05, 1e-3);
  }
}

}  // namespace
}  // namespace moulage
