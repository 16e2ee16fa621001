#include "moulage/tools/finishing_commands.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/tools/commands.h"

namespace moulage::tools {
namespace {

void remember_pair(Editor& editor, ObjectId high, ObjectId low, ops::Figures figures) {
  Finishing& finishing = editor.finishing;
  finishing.high = {editor.scene(), high};
  finishing.low = {editor.scene(), low};
  finishing.figures = std::move(figures);
  editor.select(low);
}

bool is_asset(const Editor& editor, ObjectId id) {
  return editor.finishing.has_pair(editor.scene()) && id == editor.finishing.low.in(editor.scene());
}

void hide(Editor& editor, ObjectId id) {
  editor.apply("Hide", editor.document().step_on(id, "object.show").set("visible", false));
}

/// Runs steps that belong together. If one fails, history goes back to where it was.
void together(Editor& editor, FunctionRef<void()> steps) {
  editor.settle();
  const size_t start = editor.document().position();
  try {
    steps();
  } catch (...) {
    editor.go_to(start);
    throw;
  }
}

}  // namespace

ObjectId subject_of(const Editor& editor) {
  const Scene& scene = editor.scene();
  std::vector<ObjectId> roots = scene.objects();
  std::erase_if(roots,
                [&](ObjectId id) { return scene[id].parent != no_object || !scene[id].visible; });
  return editor.selection() == no_object && roots.size() == 1 ? roots[0]
                                                              : editor.require_selection();
}

void make_game_ready(Editor& editor) {
  constexpr const char* label = "Make game-ready";
  const Finishing& finishing = editor.finishing;
  Document& document = editor.document();
  together(editor, [&] {
    const ObjectId subject = subject_of(editor);
    const bool is_again = is_asset(editor, subject);
    const ObjectId source = is_again ? finishing.high.in(editor.scene()) : subject;
    const bool replaces = is_again && document.position() > document.earliest() &&
                          document.journal()[document.position() - 1].label == label;
    if (replaces) editor.undo();
    const std::string name = document.free_name(editor.scene()[source].name + "_low");
    Record step = document.step_on(source, "gameready").set("name", name);
    const ops::Figures figures =
        editor.apply(label, step.set(finishing.budget).set(finishing.quality));
    const ObjectId asset = editor.scene().find(name);
    if (is_again && !replaces) hide(editor, subject);
    remember_pair(editor, source, asset, figures);
  });
}

void decimate_subject(Editor& editor) {
  const ObjectId subject = subject_of(editor);
  const bool is_again = is_asset(editor, subject);
  const ObjectId source = is_again ? editor.finishing.high.in(editor.scene()) : subject;
  together(editor, [&] {
    editor.select(subject);
    if (!is_again) {
      const std::string name = editor.document().free_name(editor.scene()[source].name + "_low");
      apply_to_selection(editor, "Duplicate", "object.duplicate", {{"name", name}});
    }
    apply_to_selection(editor, "Decimate", "decimate", editor.finishing.budget);
    if (!is_again) hide(editor, source);
    remember_pair(editor, source, editor.selection(), {});
  });
}

void unwrap_subject(Editor& editor) {
  editor.select(subject_of(editor));
  const Setting size = setting_or_default(editor.finishing.quality, field_of("bake", "size"));
  apply_to_selection(editor, "Unwrap", "unwrap", {{"size", size}});
  editor.finishing.figures.clear();
}

void bake_subject(Editor& editor, const std::filesystem::path& folder) {
  const Finishing& finishing = editor.finishing;
  Document& document = editor.document();
  const ObjectId low = subject_of(editor), high = finishing.high.in(editor.scene());
  if (high == no_object) fail("there is nothing to bake from; choose the dense mesh beside From");
  std::vector<std::string> maps;
  for (const std::string& map : field_of("bake", "maps").parts[0].choices) {
    if (finishing.maps.contains(map) && finishing.maps.at(map)) maps.push_back('"' + map + '"');
  }
  if (maps.empty()) fail("there is no map to bake; switch one on");

  Record step = document.step_on(low, "bake").set("high", document.reference(high));
  step.set_json("maps", json_list(maps)).set(finishing.quality);
  for (const auto& [field, value] : finishing.matching) {
    if (value != Setting(0.0)) step.set(field, value);
  }
  if (const ObjectId cage = finishing.cage.in(editor.scene()); cage != no_object) {
    step.set("cage", document.reference(cage));
  }
  // The journal gets the step without its files, so that a replay overwrites none.
  const std::string journalled = step.json();
  if (!folder.empty()) {
    std::string name = editor.scene()[low].name;
    std::ranges::replace(name, '/', '_');
    step.set("images", (folder / (name + "_{map}.png")).string());
    if (finishing.directx_files) step.set("green", std::string("directx"));
  }
  editor.settle();
  ops::Figures figures = document.preview("Bake", step.json());
  document.commit(journalled);
  remember_pair(editor, high, low, std::move(figures));
}

}  // namespace moulage::tools
