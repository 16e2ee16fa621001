#pragma once

#include "files.h"
#include "moulage/ops/operation.h"
#include "section.h"
#include "theme.h"

/// Each mode has a rail of tools over the viewport's left edge, and a panel of options at its
/// right.
namespace moulage::studio {

void fill_arrange_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel);
void fill_sculpt_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel);
void fill_paint_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel);
void fill_cloth_mode(Shell& shell, Files& files, QBoxLayout& rail, QBoxLayout& panel);
void fill_finish_mode(Shell& shell, Files& files, QBoxLayout& rail, QBoxLayout& panel);

/// For the selection.
void add_decimate_section(Shell& shell, QBoxLayout& panel);
void add_unwrap_section(Shell& shell, QBoxLayout& panel);

/// What a mesh's cloth is made of, wears, lands on and is written as.
void add_fabric_sections(Shell& shell, Files& files, QBoxLayout& panel);

/// Its colliders and pins, and their motions.
void add_prop_sections(Shell& shell, QBoxLayout& panel);

[[nodiscard]] inline Binding bind_cloth(const char* operation, tools::Draping& draping) {
  return {operation, [&] { return draping.settings(); },
          [&](const std::string& field, const tools::Setting& value, bool is_final) {
            draping.set(field, value, is_final);
          }};
}

void add_layer_section(Shell& shell, QBoxLayout& panel);
void add_canvas_items(Shell& shell, QMenu& menu);
/// They must be the menu's last.
void add_bookmark_items(Shell& shell, QMenu& menu);

/// One of the three switches that make up a brush's field "symmetry", in that mode.
[[nodiscard]] Command mirror_command(tools::Editor& editor, tools::Settings& brush,
                                     tools::Mode mode, char axis);

/// Its shortcut works in that mode alone.
inline void add_tool(Shell& shell, QBoxLayout& rail, tools::Mode mode, Command command) {
  command.enabled = [&shell, mode, also = command.enabled] {
    return shell.editor.mode() == mode && (!also || also());
  };
  rail.addWidget(
      button_for(shell.action(std::move(command)), Qt::ToolButtonTextBesideIcon, "rail"));
}

/// Null if nothing is selected.
[[nodiscard]] inline const Object* selected_object(const Shell& shell) {
  const ObjectId id = shell.editor.selection();
  return id == no_object ? nullptr : &shell.editor.scene()[id];
}

/// Does `job`, which runs that operation on the selection, with progress. Its tooltip is the
/// registry's.
[[nodiscard]] inline Command selection_command(Shell& shell, const char* name,
                                               const char* operation, std::function<void()> job) {
  return {.name = name,
          .run = [&shell, name, job = std::move(job)] { shell.work(name, job); },
          .enabled = [&shell] { return selected_object(shell) != nullptr; },
          .help = to_qt(ops::find_operation(operation).help).section(". ", 0, 0)};
}

}  // namespace moulage::studio
