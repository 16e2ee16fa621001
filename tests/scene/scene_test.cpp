#include "moulage/scene/history.h"

#include <map>
#include <random>

#include "moulage/mesh/primitives.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

TEST(Scene, ReparentingKeepsTheWorldPose) {
  Scene scene;
  const ObjectId outer =
      scene.add({"outer", no_object, Pose{{1, 2, 3}, {30, 0, 0}, {2, 1, 1}}.matrix()});
  const ObjectId inner = scene.add({"inner", outer, Pose{{0, 1, 0}, {0, 40, 50}}.matrix()});
  const Mat4 pose = Pose{{4, 5, 6}, {10, 20, 30}}.matrix();
  const ObjectId item = scene.add({"item", no_object, pose});
  for (const ObjectId parent : {inner, outer, no_object}) {
    scene.set_parent(item, parent);
    for (int i = 0; i < 4; ++i)
      EXPECT_NEAR(distance(scene.world_from_object(item)[i], pose[i]), 0, 1e-14);
  }
  EXPECT_ERROR("inside itself", scene.set_parent(outer, inner));
}

TEST(Scene, FindsByNameOrPathAndSuggests) {
  Scene scene;
  const ObjectId hero = scene.add({"hero"}), arm = scene.add({"arm", hero});
  EXPECT_EQ(scene.find("arm"), arm);
  scene.add({"arm", scene.add({"troll"})});
  EXPECT_EQ(scene.find("hero/arm"), arm);
  EXPECT_ERROR(R"("hero/arm" or "troll/arm")", scene.find("arm"));
  EXPECT_ERROR(R"(did you mean "hero"?)", scene.find("hreo"));
  scene.remove(hero);
  EXPECT_FALSE(scene.contains(arm));
}

TEST(Scene, SubtreesFollowTheParentsThroughAnyEdits) {
  std::mt19937 random(1);
  Scene scene;
  for (int step = 0; step < 400; ++step) {
    const std::vector<ObjectId> ids = scene.objects();
    const auto any = [&] { return ids[random() % ids.size()]; };
    const auto any_parent = [&] { return ids.empty() || random() % 4 == 0 ? no_object : any(); };
    const unsigned choice = ids.empty() ? 0 : random() % 20;
    if (choice < 8) {
      scene.add({.parent = any_parent()});
    } else if (choice < 17) {
      const ObjectId id = any(), parent = any_parent();
      if (!std::ranges::binary_search(scene.subtree(id), parent)) scene.set_parent(id, parent);
    } else if (choice < 19) {
      scene.remove(any());
    } else {
      const Scene part = scene.only(any());
      scene.add(part, any_parent());
    }
    std::map<ObjectId, std::vector<ObjectId>> expected;
    for (const ObjectId id : scene.objects()) {
      for (ObjectId above = id; above != no_object; above = scene[above].parent) {
        expected[above].push_back(id);
      }
    }
    for (const auto& [id, below] : expected) ASSERT_EQ(scene.subtree(id), below);
  }
}

TEST(Scene, RefusesEndlessNesting) {
  Scene scene;
  ObjectId parent = no_object;
  for (int i = 0; i < Scene::max_depth; ++i) parent = scene.add({"group", parent});
  EXPECT_ERROR("levels deep", scene.add({"group", parent}));
}

TEST(History, DropsTheOldestStepsToStayWithinItsBudget) {
  constexpr size_t budget = 500'000;  // Each sphere takes 123 KB
  History history(budget);
  Scene scene;
  const ObjectId id = scene.add({"ball"});
  for (int radius = 1; radius <= 10; ++radius) {
    const Scene before = scene;
    scene.edit(id).geometry = make_icosphere(radius, 4);
    history.record(before, scene);
    EXPECT_LE(history.bytes(), budget);
  }
  EXPECT_EQ(history.undo_count(), 4);
  EXPECT_ERROR("memory budget", history.undo(scene, 5));
  history.undo(scene, 4);
  EXPECT_EQ(scene[id].geometry.mesh(Context()), make_icosphere(6, 4));
  history.redo(scene);
  history.record(scene, scene);
  EXPECT_EQ(history.redo_count(), 0);
}

}  // namespace
}  // namespace moulage
