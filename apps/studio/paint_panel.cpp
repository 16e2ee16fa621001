#include "moulage/tools/commands.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {

void fill_paint_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Brushes& brushes = shell.editor.brushes;
  const auto add_brush = [&](const std::string& name, const char* icon, const char* key,
                             const char* help) {
    add_tool(shell, rail, tools::Mode::Paint,
             {to_qt(tools::title_of(name)),
              icon,
              key,
              [&brushes, name] { brushes.choose_paint_brush(name); },
              [&brushes, name] { return brushes.paint["brush"] == tools::Setting(name); },
              {},
              help});
  };
  add_brush("ink", "pen-line", "B", "A crisp line. Pressure sets its width.");
  add_brush("airbrush", "spray-can", "A", "A soft spray. Pressure sets its flow.");
  add_brush("eraser", "eraser", "E", "Ctrl, or the pen's other end, erases with any brush.");

  add_tool(shell, rail, tools::Mode::Paint,
           {"Pick colour",
            "pipette",
            "I",
            [&] { brushes.picks_color = !brushes.picks_color; },
            [&] { return brushes.picks_color; },
            {},
            "The next click takes the colour under it"});

  const auto fill = [&shell](const char* label, const tools::Setting& color) {
    shell.work(label,
               [&] { apply_to_selection(shell.editor, label, "paint.fill", {{"color", color}}); });
  };
  const auto has_selection = [&] { return selected_object(shell) != nullptr; };
  rail.addSpacing(8);
  add_tool(shell, rail, tools::Mode::Paint,
           {"Fill all",
            "paint-bucket",
            "",
            [&brushes, fill] { fill("Fill", brushes.paint["color"]); },
            {},
            has_selection,
            "Covers the selection with the colour"});
  add_tool(shell, rail, tools::Mode::Paint,
           {"Wipe",
            "trash-2",
            "",
            [fill] { fill("Wipe", "#00000000"); },
            {},
            has_selection,
            "Takes all paint off the selection"});

  const Binding brush = bind_settings("paint.stroke", brushes.paint);
  Section(shell, panel, "Colour").add_color_picker(brush, "color");
  Section(shell, panel, "Brush")
      .add(brush, {{"pixel_radius", "Size", tools::least_brush_radius, tools::most_brush_radius},
                   {"opacity"},
                   {"hardness"},
                   {"flow"}})
      .add_hint("Lean the pen to shade with its side.");
}

}  // namespace moulage::studio
