// Which surface of the high mesh each texel takes. Heights tell.
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/triangulate.h"
#include "tests/bake/fixture.h"

namespace moulage::bake {
namespace {

constexpr Vec2 left(0.27, 0.52), right(0.77, 0.52), middle(0.51, 0.52);

/// Two sheets, one on the left of the texture and one on the right.
Mesh side_by_side(const Mesh& first, const Mesh& second) {
  return together(
      {with_uvs_moved(first, {0.5, 1}, {0, 0}), with_uvs_moved(second, {0.5, 1}, {0.5, 0})});
}

Mesh block(const Vec3& size, double z) {
  return placed(triangulated(make_cube(size, 1)), {.position = {0, 0, z}});
}

TEST_F(Bake, LayersPairOffInOrderEvenWhereTheOtherIsNearer) {
  for (const double shift : {0.006, -0.006, 0.001}) {
    run(Map::Height, together({sheet(shift, 4), sheet(0.01 + shift, 4)}),
        side_by_side(sheet(), sheet(0.01)));
    EXPECT_NEAR(height_at(left), shift, 1e-5);
    EXPECT_NEAR(height_at(right), shift, 1e-5);
  }
}

TEST_F(Bake, FingersDoNotBakeOntoOneAnother) {
  // The gap between them is far less than the distance from low to high.
  const auto finger = [](int segments, double x) {
    Mesh mesh = placed(triangulated(make_cylinder(0.1, 1, segments)), {.position = {x, 0, 0}});
    return mesh;
  };
  const Mesh first = finger(64, -0.1005);
  high.material = [count = first.face_count()](Map, uint32_t triangle, const Vec3&) {
    return Vec4(Vec3(triangle < count ? 0 : 1), 1);
  };
  const auto coarse = [&](double x) {
    return placed(finger(8, 0), {.position = {x, 0, 0}, .rotation = {22.5, 0, 0}});
  };
  settings.size = 128;
  const Picture& picture = run(Map::Color, together({first, finger(64, 0.1005)}),
                               side_by_side(coarse(-0.1005), coarse(0.1005)));
  const Attribute& uvs = *low.triangles.find(attribute::uv);
  for (size_t corner = 0; corner < low.triangles.corners.size(); corner += 3) {
    Vec2 uv(0);
    for (size_t k = 0; k < 3; ++k) {
      uv += Vec2(low.triangles.at_corner(uvs, corner + k)[0],
                 low.triangles.at_corner(uvs, corner + k)[1]) /
            3.0;
    }
    ASSERT_EQ(texel_at(picture, uv).x, uv.x < 0.5 ? 0 : 1);
  }
  EXPECT_EQ(result.report.missed, 0);
}

TEST_F(Bake, ADetailThatLiesOnTheSurfaceShowsAndAnObjectInTheAirDoesNot) {
  for (const double z : {0.0, 0.025}) {  // Sunk into it, and resting on it
    run(Map::Height, together({sheet(), block({0.2, 0.2, 0.05}, z)}), sheet());
    EXPECT_NEAR(height_at(middle), z + 0.025, 1e-5);
    EXPECT_NEAR(height_at(left), 0, 1e-5);
  }
  const Mesh floating = together({sheet(), block({0.2, 0.2, 0.01}, 0.05)});
  run(Map::Height, floating, sheet());
  EXPECT_NEAR(height_at(middle), 0, 1e-5);
  settings.distance = 0.1;
  run(Map::Height, floating, sheet());
  EXPECT_NEAR(height_at(middle), 0.055, 1e-5);
}

TEST_F(Bake, ARayFindsTheFrontOfAThinShellThroughItsBack) {
  run(Map::Height, block({1.2, 1.2, 0.002}, 0.01), sheet());
  EXPECT_NEAR(height_at(middle), 0.011, 1e-5);
}

TEST_F(Bake, PartsTakeOnlyFromTheirOwn) {
  high.parts = {1, 1, 0, 0};
  low.parts = {0, 0, 1, 1};
  run(Map::Height, together({sheet(), sheet(0.01)}), side_by_side(sheet(), sheet(0.01)));
  EXPECT_NEAR(height_at(left), 0.01, 1e-5);
  EXPECT_NEAR(height_at(right), -0.01, 1e-5);
}

TEST_F(Bake, RaysRunFromTheCage) {
  const Mesh flat = sheet(), layers = together({sheet(0.01), sheet(0.02), sheet(0.06)});
  for (const uint32_t vertex : flat.corners)
    low.cage.push_back(flat.positions[vertex] + Vec3(0.03, 0, 0.04));
  run(Map::Height, layers, flat);
  EXPECT_NEAR(height_at(middle), 0.02 * 5 / 4, 1e-5);
}

TEST_F(Bake, DetailsOnALargeFaceAreNotSkewedByItsSmoothNormals) {
  Mesh box = triangulated(make_cube(Vec3(1), 1));
  box.erase(attribute::normal);
  box.crease_angle = 180;
  settings.size = 128;
  run(Map::Height, block(Vec3(1.02), 0), box);
  // A slanted ray would be longer.
  const Attribute& uvs = *box.find(attribute::uv);
  const auto uv = [&](size_t k) {
    return Vec2(box.at_corner(uvs, k)[0], box.at_corner(uvs, k)[1]);
  };
  EXPECT_NEAR(height_at((uv(0) + uv(1) + uv(2)) / 3.0), 0.01, 1e-5);
  EXPECT_EQ(result.report.missed, 0);
}

TEST_F(Bake, WhereUvsOverlapOneWholeChartWins) {
  const auto aside = [](const Mesh& mesh) { return placed(mesh, {.position = {2, 0, 0}}); };
  const Mesh pair = together({sheet(0.01), aside(sheet(0.02))});
  const Mesh mirrored = with_uvs_moved(sheet(), {-1, 1}, {1, 0}),
             shifted = with_uvs_moved(sheet(), {1, 1}, {1, -2});
  for (const Mesh& loser : {mirrored, shifted}) {
    run(Map::Height, pair, together({loser, aside(sheet())}));
    EXPECT_NEAR(height_at(left), 0.02, 1e-5);
    EXPECT_EQ(result.report.overlap, 1);
  }
  run(Map::Height, pair, test::shuffled(together({sheet(0, 6), aside(sheet(0, 6))})));
  const Buffer<uint8_t>& bytes = result.sets[0].pictures[0].pixels.rgba;
  for (size_t i = 0; i < bytes.size(); i += 4) ASSERT_EQ(bytes[i], 255);

  run(Map::Height, sheet(0.01), shifted);
  EXPECT_EQ(result.report.coverage, 1);
}

TEST_F(Bake, MaterialsShareTexturesUnlessTheirUvsOverlap) {
  const Mesh pair = together({sheet(0.01), sheet(1.02)});
  Mesh stacked = together({sheet(), sheet(1)}), apart = side_by_side(sheet(), sheet(1));
  stacked.face_materials = apart.face_materials = {0, 0, 3, 3};
  run(Map::Height, pair, apart);
  ASSERT_EQ(result.sets.size(), 1U);
  EXPECT_EQ(result.sets[0].materials, (std::vector<uint32_t>{0, 3}));
  run(Map::Height, pair, stacked);
  ASSERT_EQ(result.sets.size(), 2U);
  EXPECT_NEAR(height_at(middle, 0), 0.01, 1e-5);
  EXPECT_NEAR(height_at(middle, 1), 0.02, 1e-5);
}

TEST_F(Bake, MissesAreCountedAndLeftFlat) {
  const Mesh most =
      placed(sheet(), {.position = {-0.125, 0, 0}, .rotation = {0, 1, 0}, .scale = {0.75, 2, 1}});
  const Picture& picture = run(Map::Normal, most, sheet());
  EXPECT_NEAR(result.report.missed, 0.25, 1e-3);
  EXPECT_LT(distance(texel_at(picture, {0.95, 0.5}), Vec3(0.5, 0.5, 1)), 1e-3);
  EXPECT_TRUE(test::contains(warnings, "25% of rays missed"));
}

TEST_F(Bake, AHighMeshThatIsInsideOutIsTurnedOver) {
  Mesh ball = make_icosphere(1, 4);
  std::ranges::reverse(ball.corners.edit());
  settings.size = 128;
  run(Map::Normal, ball, make_uv_sphere(1, 16));
  EXPECT_TRUE(test::contains(warnings, "turned over"));
  EXPECT_EQ(result.report.missed, 0);
  EXPECT_LT(*result.report.shading_error, 1);
}

TEST_F(Bake, RefusesMeshesThatDoNotLineUpAndUvsThatCoverNothing) {
  const Mesh egg = placed(make_icosphere(1, 3), {.scale = {1, 2, 1}});
  const Mesh globe = placed(make_uv_sphere(1, 12), {.scale = {1, 2, 1}});
  for (const Pose& wrong : {Pose{.position = {0.8, 0, 0}}, Pose{.rotation = {0, 90, 0}},
                            Pose{.scale = Vec3(100)}, Pose{.scale = Vec3(0.5)}}) {
    EXPECT_ERROR("does not line up", run(Map::Normal, placed(egg, wrong), globe));
  }
  EXPECT_ERROR("cover no area", run(Map::Normal, egg, with_uvs_moved(globe, Vec2f(0), Vec2f(0.5))));
  EXPECT_ERROR("repeat", run(Map::Normal, egg, with_uvs_moved(globe, Vec2f(1e6), Vec2f(0))));
  EXPECT_ERROR("no faces", run(Map::Normal, Mesh(), globe));
  settings.distance = 0.01;
  EXPECT_ERROR("every ray missed", run(Map::Normal, sheet(0.5), sheet()));
}

TEST_F(Bake, SurvivesATangleAndCanBeCancelled) {
  Mesh tangle = triangulated(test::tangle(40, 200, 5, 9));
  Random random(2);
  std::vector<float> uvs(2 * tangle.corners.size());
  for (float& value : uvs) value = random.below(9) / 4.0F - 0.5F;
  tangle.set({std::string(attribute::uv), Domain::Corner, 2, uvs});
  run(Map::Thickness, tangle, tangle);
  EXPECT_LT(result.report.max_distance, 1e-5);

  std::atomic<bool> stop = false;
  const Context stopping(
      {.cancel = &stop, .on_progress = [&](std::string_view, double) { stop = true; }});
  EXPECT_THROW((void)bake(high, low, settings, stopping), Cancelled);
}

}  // namespace
}  // namespace moulage::bake
