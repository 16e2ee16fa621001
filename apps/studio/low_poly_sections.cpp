#include "moulage/tools/commands.h"
#include "panels.h"

namespace moulage::studio {
namespace {

/// Runs an operation on the selection, which stays selected.
/// A slider at zero leaves its field out.
Command stage_command(Shell& shell, const char* name, const char* operation,
                      const std::shared_ptr<tools::Settings>& settings) {
  return selection_command(shell, name, operation, [=, &shell] {
    tools::Settings fields = *settings;
    std::erase_if(fields, [](const auto& field) { return field.second == tools::Setting(0.0); });
    const ObjectId selection = shell.editor.require_selection();
    apply_to_selection(shell.editor, name, operation, fields);
    shell.editor.select(selection);
  });
}

}  // namespace

void add_decimate_section(Shell& shell, QBoxLayout& panel) {
  const auto settings = std::make_shared<tools::Settings>(tools::Settings{{"triangles", 10000.0}});
  Section(shell, panel, "Decimation", false)
      .only_if([&shell] { return selected_object(shell) != nullptr; })
      .add(bind_settings("decimate", *settings), {{"triangles", "Triangles to keep", 100, 100000},
                                                  {"error", "Stop at error", 0, 0.05},
                                                  {"levels", "Levels of detail"},
                                                  {"lock_borders"}})
      .add_buttons({stage_command(shell, "Decimate", "decimate", settings)});
}

void add_unwrap_section(Shell& shell, QBoxLayout& panel) {
  const auto settings = std::make_shared<tools::Settings>(tools::Settings{{"size", 2048.0}});
  Section(shell, panel, "UVs", false)
      .only_if([&shell] { return selected_object(shell) && !selected_object(shell)->canvas; })
      .add(bind_settings("unwrap", *settings),
           {{"size", "Texture size", 256, 8192}, {"seam_angle"}})
      .add_buttons({stage_command(shell, "Unwrap", "unwrap", settings)});
}

}  // namespace moulage::studio
