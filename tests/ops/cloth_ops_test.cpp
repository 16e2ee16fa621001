#include "moulage/ops/classic_scene.h"
#include "moulage/ops/session.h"
#include "tests/support/support.h"

namespace moulage::ops {
namespace {

const Context serial({.threads = 1});

constexpr std::string_view small_scene = R"({
  "cloth": {"num_width_points": 9, "num_height_points": 9, "density": 5, "enable_bending": false},
  "sphere": {"origin": [0.5, 0.7, 0.5], "radius": 0.25, "friction": 0.3},
  "plane": {"point": [0, 0.6, 0], "normal": [0, 1, 0], "friction": 0.5}})";

/// The first object's vertices after one step.
std::vector<Vec3> in_world(std::string_view step) {
  Session session;
  session.apply(step, serial);
  std::vector<Vec3> points;
  for (const Vec3& point : session.scene()[0].geometry.mesh(serial).positions) {
    points.push_back(transform_point(session.scene().world_from_object(0), point));
  }
  return points;
}

TEST(ClassicScene, GivesTheClothAloneOrWithItsColliders) {
  const test::ScratchFolder folder;
  const auto path = folder.write("scene.json", small_scene);
  const ClassicResult alone = run_classic_scene(path, {.seconds = 0.2}, serial);
  ASSERT_EQ(alone.scene.objects().size(), 1);
  EXPECT_EQ(alone.scene[0].wires.size(), 2 * (2 * 9 * 8 + 2 * 8 * 8));
  EXPECT_NEAR(alone.scene[0].geometry.mesh(serial).positions[40].y, 0.95, 1e-3);

  const Scene all = run_classic_scene(path, {0, true, 16}, serial).scene;
  EXPECT_EQ(all[all.find("sphere")].geometry.mesh(serial).triangle_count(), 2 * 16 * 15);
  EXPECT_NEAR(all[all.find("plane")].geometry.mesh(serial).bounds().max.y, 0.6, 2e-3);
}

TEST(ClassicScene, NamesAMistypedKeyAndABadPin) {
  const test::ScratchFolder folder;
  const auto error = [&](std::string_view json) {
    return test::error_of(
        [&] { (void)run_classic_scene(folder.write("bad.json", json), {}, serial); });
  };
  EXPECT_TRUE(test::contains(error(R"({"cloth": {"dampng": 1}})"), "did you mean \"damping\""));
  EXPECT_TRUE(
      test::contains(error(R"({"cloth": {"pinned": [[50, 0]]}})"), "bad.json: the pin [50, 0]"));
  EXPECT_TRUE(test::contains(error("{}"), "cloth"));
}

TEST(ClassicScene, ReadsTheCoursesFiles) {
  REQUIRE_CORPUS();
  const auto read = [](const char* name) {
    return read_classic_scene(test::corpus("cloth") / name);
  };
  EXPECT_EQ(read("pinned2.json").settings.pinned.at(1).column, 49);
  EXPECT_EQ(read("pinned4.json").settings.pinned.size(), 4);
  EXPECT_EQ(read("plane.json").settings.colliders.planes.at(0).friction, 0.5);
  EXPECT_EQ(read("sphere.json").settings.colliders.spheres.at(0).center, Vec3(0.5, 0.2, 0.5));
  EXPECT_TRUE(read("selfCollision.json").grid.upright);
}

TEST(ClothSprings, CarriesAScenesCollidersToWhereItIsPlaced) {
  const test::ScratchFolder folder;
  const std::string start =
      text(R"({{"op": "cloth.springs", "name": "c", "seconds": 0.2, "scene": "{}")",
           folder.write("scene.json", small_scene).string());
  const std::vector<Vec3> here = in_world(start + "}");
  const std::vector<Vec3> there =
      in_world(start + R"(, "position": [7, 8, 9], "rotation": [40, 0, 0]})");
  const Mat4 pose = Pose{{7, 8, 9}, {40, 0, 0}}.matrix();
  for (size_t i = 0; i < here.size(); ++i) {
    ASSERT_LT(distance(transform_point(pose, here[i]), there[i]), 1e-6);
  }
}

TEST(ClothSprings, FallsWithTheWorldsGravityOntoTheWorldsColliders) {
  const std::vector<Vec3> points = in_world(R"({
    "op": "cloth.springs", "name": "c", "num_width_points": 8, "num_height_points": 8,
    "density": 5, "position": [3, 1, 0], "rotation": [30, 20, 10], "scale": 2, "seconds": 2,
    "colliders": [{"plane": {"point": [0, 0, 0], "normal": [0, 1, 0]}},
                  {"sphere": {"center": [3, 0, 0], "radius": 0.4, "friction": 1}}]})");
  const Box box = Mesh{.positions = points}.bounds();
  EXPECT_NEAR(box.min.y, 0, 1e-3);
  EXPECT_NEAR(box.max.y, 0.4, 0.1);
  EXPECT_NEAR(box.center().x, 3, 0.2);
}

TEST(ClothSprings, RefusesFieldsThatDoNotFitTogether) {
  Session session;
  session.apply(R"({"op": "add.canvas", "name": "c"})", serial);
  session.apply(R"({"op": "add.sphere", "name": "ball"})", serial);
  EXPECT_ERROR("for a new cloth",
               session.apply(R"({"op": "cloth.springs", "object": "c", "width": 2})", serial));
  EXPECT_ERROR("not a canvas",
               session.apply(R"({"op": "cloth.springs", "object": "ball"})", serial));
}

}  // namespace
}  // namespace moulage::ops
