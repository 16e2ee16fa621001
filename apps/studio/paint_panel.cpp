#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>

#include "moulage/core/error.h"
#include "moulage/tools/commands.h"
#include "moulage/tools/painting.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

using tools::PaintTool;

void fill_paint_rail(Shell& shell, QBoxLayout& rail) {
  tools::Editor& editor = shell.editor;
  tools::Palette& palette = editor.palette;
  const auto add = [&](Command command) {
    add_tool(shell, rail, tools::Mode::Paint, std::move(command));
  };
  const auto add_brush = [&](const std::string& name, const char* icon, const char* key,
                             const char* help) {
    const auto choose = [&editor, name] {
      editor.palette.tool = PaintTool::Brush;
      editor.brushes.choose_paint_brush(name);
    };
    const auto is_chosen = [&editor, name] {
      return editor.palette.tool == PaintTool::Brush &&
             editor.brushes.paint["brush"] == tools::Setting(name);
    };
    add({to_qt(tools::title_of(name)), icon, key, choose, is_chosen, {}, help});
  };
  add_brush("pencil", "pencil", "P", "A grainy line. Pressure darkens it.");
  add_brush("ink", "pen-line", "B", "A crisp line. Pressure sets its width.");
  add_brush("marker", "highlighter", "M", "A see-through chisel nib");
  add_brush("airbrush", "spray-can", "A", "A soft spray. Pressure sets its flow.");
  add_brush("eraser", "eraser", "E", "Ctrl, or the pen's other end, erases with any brush.");
  add_brush("smudge", "pointer", "S", "Drags the layer's paint along");

  const auto add_other = [&](const char* name, const char* icon, const char* key, PaintTool tool,
                             const char* help) {
    const auto choose = [&editor, tool] {
      editor.palette.tool = editor.palette.tool == tool ? PaintTool::Brush : tool;
      if (editor.palette.tool == PaintTool::Scissors) editor.set_flat(true);
    };
    const auto applies = [&shell, tool] {
      return tool != PaintTool::Scissors ||
             (selected_object(shell) && selected_object(shell)->canvas);
    };
    add({name, icon, key, choose, [&palette, tool] { return palette.tool == tool; }, applies,
         help});
  };
  rail.addSpacing(8);
  add_other("Bucket", "paint-bucket", "G", PaintTool::Bucket, "Fills up to the lines on any layer");
  add_other("Pick colour", "pipette", "I", PaintTool::Dropper,
            "The next click takes the paint under it");
  add_other("Decal", "sticker", "D", PaintTool::Decal,
            "Click to lay an image, or drag to size and turn it");
  add_other("Cut", "scissors", "C", PaintTool::Scissors,
            "Draw around the part of the canvas to keep");

  const auto add_fill = [&](const char* name, const char* icon, bool clears, const char* help) {
    add({name,
         icon,
         "",
         [&shell, name, clears] {
           shell.work(name, [&] { fill_selection(shell.editor, clears); });
         },
         {},
         [&shell] { return selected_object(shell) != nullptr; },
         help});
  };
  rail.addSpacing(8);
  add_fill("Fill all", "square", false, "Covers the layer with the paint");
  add_fill("Wipe", "trash-2", true, "Takes all paint off the layer");
  add({"Flat view", "maximize", "V", [&editor] { editor.set_flat(!editor.flat_view()); },
       [&editor] { return editor.flat_view() != nullptr; },
       [&editor] { return tools::selected_painting(editor) != nullptr; },
       "The texture alone, to draw on as on a page"});
}

void add_channel_sections(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  const auto channel = [&](const char* label, const std::string& name, const char* help) {
    return Command{.name = label,
                   .run = [&editor, name] { editor.palette.choose_channel(name); },
                   .checked = [&editor, name] { return editor.palette.channel() == name; },
                   .help = help};
  };
  const auto has_channels = [&editor] { return !paints_vertices(editor); };
  const auto is_color = [&editor] {
    return editor.palette.channel() == "color" || paints_vertices(editor);
  };
  Section(shell, panel, "Channel")
      .only_if(has_channels)
      .add_buttons({channel("Colour", "color", ""),
                    channel("Rough", "roughness", "From mirror-like to matt"),
                    channel("Metal", "metallic", "From plastic or stone to bare metal"),
                    channel("Height", "height", "Above a half raises, and below it engraves"),
                    channel("Mask", "mask", "0 hides the layer, and 1 shows it")});
  Section(shell, panel, "Vertex paint")
      .only_if([=] { return !has_channels(); })
      .add_hint(
          "It has no UVs, so paint is as fine as its mesh. Unwrap it for a texture and layers.")
      .add_buttons({{.name = "Unwrap to paint", .run = [&shell] {
                       shell.work("Unwrapping", [&] {
                         apply_to_selection(shell.editor, "Unwrap", "unwrap", {{"gutter", 4.0}});
                       });
                     }}});
  Section(shell, panel, "Colour")
      .only_if(is_color)
      .add_color_picker(bind_settings("paint.stroke", editor.brushes.paint), "color");
  Section(shell, panel, "Value")
      .only_if([=] { return !is_color(); })
      .add(bind_settings("paint.stroke", editor.palette.target), {{"value"}});
  const Binding relief{
      "paint.relief",
      [&editor] {
        const Painting* painting = tools::selected_painting(editor);
        return tools::Settings{{"relief", painting ? painting->relief() : 0.02}};
      },
      [&editor](const std::string& field, const tools::Setting& value, bool is_final) {
        editor.adjust("Relief", "paint.relief", tools::Record().set(field, value), is_final);
      }};
  Section(shell, panel, "Relief")
      .only_if([=, &editor] {
        return !is_color() && editor.palette.channel() == "height" &&
               tools::selected_painting(editor);
      })
      .add(relief, {{"relief", "Depth", 0.0005, 0.5}});
}

void add_stroke_sections(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  Binding brush = bind_settings("paint.stroke", editor.brushes.paint);
  brush.read = [&editor] { return editor.brushes.paint_as_shown(); };
  auto* firmness = new Slider("Pen firmness", {-1, 1});
  firmness->setToolTip("Higher needs more pressure for the same mark");
  firmness->on_change = [=, &editor](double value, bool) {
    firmness->show_value(editor.palette.firmness = value);
  };
  Section(shell, panel, "Stroke", false)
      .add(brush, {{"stabiliser", nullptr, 0, 80},
                   {"pressure_size", "Pressure sets size"},
                   {"pressure_flow", "Pressure sets flow"},
                   {"tilt_size", "Tilt widens"},
                   {"tilt_softness", "Tilt softens"},
                   {"visible_only"}})
      .add(firmness)
      .add_hint("Shift draws a straight line.");
  Section(shell, panel, "Nib", false)
      .add(brush, {{"tip", "Image"},
                   {"roundness"},
                   {"angle", nullptr, -180, 180},
                   {"grain"},
                   {"spacing", nullptr, 0.05, 4}});
  const auto mirror = [&](char axis) {
    return mirror_command(editor, editor.brushes.paint, tools::Mode::Paint, axis);
  };
  Section(shell, panel, "Symmetry", false)
      .add_buttons({mirror('x'), mirror('y'), mirror('z')})
      .add(brush, {{"radial", "Radial copies", 1, 24}});
}

void add_canvas_tools(Shell& shell, QBoxLayout& panel) {
  const auto is_canvas = [&shell] {
    return selected_object(shell) && selected_object(shell)->canvas;
  };
  const auto hinge = [&](const char* name, const char* edge) {
    return Command{.name = name,
                   .run = [&shell, edge] { add_hinged_canvas(shell.editor, edge); },
                   .enabled = is_canvas,
                   .help = "Adds a canvas that is hinged on that edge"};
  };
  const auto export_all = [&shell] {
    const QString chosen =
        QFileDialog::getSaveFileName(shell.window(), "Export maps, as NAME_color.png and so on",
                                     to_qt(selected_object(shell)->name), "PNG (*.png)");
    if (chosen.isEmpty()) return;
    shell.work("Exporting", [&] {
      const size_t count = export_maps(
          shell.editor, std::filesystem::path(chosen.toStdString()).replace_extension());
      shell.context.warn(text("Exported {} map{}", count, count == 1 ? "" : "s"));
    });
  };
  Section(shell, panel, "Canvases and maps", false)
      .add_hint("Hinge a new canvas on an edge:")
      .add_buttons({hinge("Left edge", "left"), hinge("Right edge", "right")})
      .add_buttons({hinge("Top edge", "top"), hinge("Bottom edge", "bottom")})
      .add_buttons({{.name = "Uncut",
                     .run = [&shell] { apply_to_selection(shell.editor, "Uncut", "canvas.cut"); },
                     .enabled =
                         [=, &shell] {
                           return is_canvas() && !selected_object(shell)->canvas->outline.empty();
                         }},
                    {.name = "Export maps…", .run = export_all, .enabled = [&shell] {
                       return tools::selected_painting(shell.editor) != nullptr;
                     }}});
}

}  // namespace

void fill_paint_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  fill_paint_rail(shell, rail);
  add_channel_sections(shell, panel);
  const auto with_tool = [&editor](PaintTool tool) {
    return [&editor, tool] { return editor.palette.tool == tool; };
  };
  Section(shell, panel, "Brush")
      .only_if(with_tool(PaintTool::Brush))
      .add(bind_settings("paint.stroke", editor.brushes.paint),
           {{"pixel_radius", "Size", tools::least_brush_radius, tools::most_brush_radius},
            {"opacity"},
            {"hardness"},
            {"flow"}});
  Section(shell, panel, "Bucket")
      .only_if(with_tool(PaintTool::Bucket))
      .add(bind_settings("paint.fill", editor.palette.bucket),
           {{"opacity"}, {"tolerance"}, {"grow"}});
  Section(shell, panel, "Decal")
      .only_if(with_tool(PaintTool::Decal))
      .add(bind_settings("paint.decal", editor.palette.decal), {{"image", "Decal image"},
                                                                {"pixel_width", "Width", 8, 2000},
                                                                {"angle", nullptr, -180, 180},
                                                                {"opacity"}});
  add_layer_section(shell, panel);
  add_stroke_sections(shell, panel);
  add_canvas_tools(shell, panel);
}

void add_canvas_items(Shell& shell, QMenu& menu) {
  menu.addAction(shell.action({"Clear canvas facing the view",
                               "frame",
                               "Shift+N",
                               [&shell] { add_facing_canvas(shell.editor); },
                               {},
                               [&shell] { return !shell.editor.scene().objects().empty(); }}));
  menu.addAction(
      shell.action({"Reference image…", "image-plus", "", [&shell] {
                      const std::string path = ask_for_file(
                          shell, "Reference image", tools::field_of("add.canvas", "image").choices);
                      if (!path.empty())
                        shell.work("Adding", [&] { add_facing_canvas(shell.editor, path); });
                    }}));
}

void add_bookmark_items(Shell& shell, QMenu& menu) {
  tools::Editor& editor = shell.editor;
  const auto count = [&editor] { return editor.scene().bookmarks.size(); };
  const auto is_at_one = [&editor] { return present_bookmark(editor).has_value(); };
  const auto present_name = [&editor] {
    return editor.scene().bookmarks[present_bookmark(editor).value_or(0)].name;
  };
  const auto forget = [=, &editor] {
    editor.apply("Forget bookmark", tools::step_of("bookmark.delete").set("name", present_name()));
  };
  const auto rename = [=, &shell, &editor] {
    const std::string name = present_name();
    const std::string typed = QInputDialog::getText(shell.window(), "Rename bookmark", "Name",
                                                    QLineEdit::Normal, to_qt(name))
                                  .trimmed()
                                  .toStdString();
    if (typed.empty() || typed == name) return;
    editor.apply("Rename bookmark",
                 tools::step_of("bookmark.rename").set("name", name).set("to", typed));
  };
  const auto go_on = [=, &editor] {
    const std::optional<size_t> now = present_bookmark(editor);
    go_to_bookmark(editor, now ? (*now + 1) % count() : 0);
  };
  menu.addSeparator();
  menu.addAction(shell.action({"Bookmark this view",
                               "bookmark-plus",
                               "Ctrl+B",
                               [&editor] { add_bookmark(editor); },
                               {},
                               [&editor] { return !editor.scene().objects().empty(); }}));
  menu.addAction(shell.action({"Next bookmark", "", "N", go_on, {}, [=] { return count() > 0; }}));
  const QList<QAction*> on_this{
      shell.action({"Rename this bookmark…", "", "", rename, {}, is_at_one}),
      shell.action({"Forget this bookmark", "", "", forget, {}, is_at_one})};
  menu.addActions(on_this);
  QObject::connect(&menu, &QMenu::aboutToShow, [=, &shell, &menu, fixed = menu.actions().size()] {
    qDeleteAll(menu.actions().sliced(fixed));
    for (QAction* action : on_this) action->setEnabled(is_at_one());
    for (size_t i = 0; i < shell.editor.scene().bookmarks.size(); ++i) {
      menu.addAction(icon_named("bookmark"),
                     to_qt(shell.editor.scene().bookmarks[i].name).replace("&", "&&"),
                     [&shell, i] { shell.act([&] { go_to_bookmark(shell.editor, i); }); });
    }
  });
}

}  // namespace moulage::studio
