#include "moulage/tools/recovery.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "moulage/tools/autosave.h"
#include "moulage/tools/commands.h"
#include "tests/support/support.h"

namespace moulage::tools {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Recovery : public testing::Test {
 protected:
  void start(std::chrono::seconds interval) { autosave.emplace(root, interval); }
  void follow() { autosave->follow(editor.document(), "Head", "/art/head.moulage"); }
  void apply(const std::string& step) {
    editor.document().apply("", step);
    follow();
  }
  void dab(const std::string& object, double x) {
    apply(text(R"({{"op": "sculpt.stroke", "object": "{}", "radius": 0.5, "detail": 0.2,
                    "dabs": [[{}, 0, 1]]}})",
               object, x));
  }
  /// The ball's number is one that a project file does not keep.
  void sculpt_a_ball() {
    apply(R"({"op": "add.cube", "segments": 1})");
    apply(R"({"op": "add.sphere", "name": "ball", "subdivisions": 2})");
    apply(R"({"op": "object.delete", "object": "cube"})");
    apply(R"({"op": "bookmark.set", "name": "front",
              "camera": {"position": [0, 0, 4], "target": [0, 0, 0]}})");
    dab("#1", 0.1);
  }

  std::string bytes_of(Editor& of) {
    of.apply("", step_of("save").set("path", (folder / "state.moulage").string()));
    return std::string(as_text(read_file(folder / "state.moulage")));
  }
  std::string recovered() {
    autosave.reset();
    const std::vector<LostWork> lost = find_lost_work(root, context);
    if (lost.size() != 1) fail("{} sittings were lost", lost.size());
    EXPECT_EQ(lost[0].contents.status.project, "/art/head.moulage");
    Editor next(context);
    recover(lost[0], next);
    EXPECT_TRUE(next.document().modified());
    return bytes_of(next);
  }
  fs::path sitting() const { return *fs::directory_iterator(root); }

  test::ScratchFolder folder;
  fs::path root = folder / "state";
  std::string warnings;
  Context context{
      {.threads = 1, .on_warning = [this](std::string_view said) { warnings += said; }}};
  Editor editor{context};
  std::optional<Autosave> autosave;
};

TEST_F(Recovery, LosesOnlyTheOpenGestureToAKill) {
  for (const auto interval : {0s, 1000s}) {
    const auto work = [&] {
      start(interval);
      sculpt_a_ball();
      dab("#1", 0.2);
      editor.undo();
      dab("#1", 0.3);
      folder.write("expected", bytes_of(editor));
      editor.document().preview("", R"({"op": "add.cube"})");
      follow();
      std::raise(SIGKILL);
    };
    EXPECT_EXIT(work(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_TRUE(recovered() == as_text(read_file(folder / "expected")));
    EXPECT_TRUE(find_lost_work(root, context).empty());
  }
}

TEST_F(Recovery, GoesOnFromACheckpointWithTheSameObjectNumbers) {
  start(1000s);
  sculpt_a_ball();
  const fs::path model = folder.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  apply(step_of("import").set("path", model.string()).json());
  autosave->wait();
  fs::remove(model);
  apply(R"({"op": "add.sphere", "subdivisions": 1})");
  dab("#1", 0.2);
  dab("#3", 0.2);
  (void)folder.write("seed.jsonl", as_text(read_file(sitting() / "journal.jsonl")));
  EXPECT_TRUE(recovered() == bytes_of(editor));
  EXPECT_EQ(warnings, "");
}

TEST_F(Recovery, KeepsClothSettingsFromBeforeAndAfterACheckpoint) {
  start(1000s);
  sculpt_a_ball();
  apply(R"({"op": "add.plane", "segments": 2})");
  apply(R"({"op": "cloth.set", "object": "plane", "pins": {"vertices": [0], "follow": "ball"}})");
  const fs::path model = folder.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  apply(step_of("import").set("path", model.string()).json());
  autosave->wait();
  apply(R"({"op": "cloth.set", "object": "plane", "wind": 2, "colliders": [{"object": "#1"}]})");
  EXPECT_TRUE(recovered() == bytes_of(editor));
  EXPECT_EQ(warnings, "");
}

TEST_F(Recovery, SurvivesUndoPastItsCheckpointsDamageToThemAndATornLine) {
  start(0s);
  sculpt_a_ball();
  dab("#1", 0.2);
  autosave->wait();
  editor.go_to(2);
  follow();
  autosave->wait();
  autosave.reset();
  int checkpoints = 0;
  for (const fs::path& file : fs::directory_iterator(sitting())) {
    if (file.extension() != ".moulage") continue;
    fs::resize_file(file, 100);
    ++checkpoints;
  }
  EXPECT_EQ(checkpoints, 1);
  std::ofstream(sitting() / "journal.jsonl", std::ios::app) << R"({"from": 2, "to)";
  EXPECT_TRUE(recovered() == bytes_of(editor));
}

TEST_F(Recovery, LeavesOtherEditorsAloneAndOffersOnlyUnsavedWork) {
  start(0s);
  sculpt_a_ball();
  EXPECT_TRUE(find_lost_work(root, context).empty());
  autosave.reset();
  {
    const std::vector<LostWork> first = find_lost_work(root, context);
    ASSERT_EQ(first.size(), 1u);
    EXPECT_TRUE(find_lost_work(root, context).empty());
    first[0].folder.remove();
  }
  start(0s);
  follow();
  editor.document().save(folder / "head.moulage", editor.view.camera());
  follow();
  autosave.reset();
  EXPECT_TRUE(fs::is_empty(root));
}

TEST_F(Recovery, SaysOnceThatTheDiskIsFullAndCatchesUp) {
  start(1000s);
  sculpt_a_ball();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{file_size(sitting() / "journal.jsonl") + 10, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string first = test::error_of([&] { dab("#1", 0.2); });
  const std::string second = test::error_of([&] { dab("#1", 0.3); });
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(test::contains(first, "cannot be recovered"));
  EXPECT_EQ(second, "no error");
  follow();
  EXPECT_TRUE(recovered() == bytes_of(editor));
}

TEST_F(Recovery, KeepsANewerJournalAndNamesItsVersion) {
  const fs::path journal = folder.write("state/sitting-a/journal.jsonl", "{\"journal\": 7}\n");
  EXPECT_TRUE(find_lost_work(root, context).empty());
  EXPECT_TRUE(test::contains(warnings, "version 7"));
  EXPECT_TRUE(exists(journal));
}

}  // namespace
}  // namespace moulage::tools
