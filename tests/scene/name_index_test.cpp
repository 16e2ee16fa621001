#include "moulage/scene/name_index.h"

#include <random>

#include "tests/support/support.h"

namespace moulage {
namespace {

TEST(NameIndex, AgreesWithAScanThroughEditsAndJumpsBack) {
  std::mt19937 random(1);
  const auto any_name = [&] { return std::string(1, static_cast<char>('a' + random() % 20)); };
  std::vector<Scene> past(1);
  Scene scene;
  NameIndex index;
  std::set<ObjectId> known;
  for (int step = 0; step < 1000; ++step) {
    const std::vector<ObjectId> ids = scene.objects();
    const unsigned choice = ids.empty() ? 0 : random() % 20;
    if (choice < 11) {
      scene.add({.name = any_name()});
    } else if (choice < 15) {
      scene.edit(ids[random() % ids.size()]).name = any_name();
    } else if (choice < 19) {
      scene.remove(ids[random() % ids.size()]);
    } else {
      scene = past[past.size() - 1 - random() % std::min<size_t>(past.size(), 9)];
    }
    past.push_back(scene);

    const std::vector<ObjectId> all = scene.objects();
    if (random() % 3 == 0) {
      index.follow(scene, [&](ObjectId gone) { EXPECT_EQ(known.erase(gone), 1U); });
      known.insert(all.begin(), all.end());
      ASSERT_EQ(known.size(), all.size());
    }
    const std::string name = any_name();
    std::vector<ObjectId> expected = all, found = index.find(scene, name);
    std::erase_if(expected, [&](ObjectId id) { return scene[id].name != name; });
    std::ranges::sort(found);
    ASSERT_EQ(found, expected);
  }
}

TEST(NameIndex, ResolvesPathsAndNamesThatHoldSlashes) {
  Scene scene;
  const ObjectId arm = scene.add({"arm", scene.add({"hero"})});
  const ObjectId troll = scene.add({"troll"}), club = scene.add({"club/oak", troll});
  scene.add({"arm", troll});
  NameIndex index;
  index.follow(scene, [](ObjectId) {});
  EXPECT_EQ(index.resolve(scene, "hero/arm"), arm);
  EXPECT_EQ(index.resolve(scene, "club/oak"), club);
  EXPECT_EQ(index.resolve(scene, "troll/club/oak"), club);
  EXPECT_ERROR(R"("hero/arm" or "troll/arm")", index.resolve(scene, "arm"));
}

}  // namespace
}  // namespace moulage
