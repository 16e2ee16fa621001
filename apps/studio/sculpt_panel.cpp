#include "moulage/tools/commands.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

struct BrushButton {
  const char* brush;
  const char* icon;
  const char* key;
  const char* help;
};

constexpr BrushButton sculpt_brushes[] = {
    {"clay", "mountain", "C", "Builds up in even layers"},
    {"clay_strips", "align-justify", "T", "Lays flat ribbons of clay"},
    {"draw", "paintbrush", "D", "Raises a round ridge"},
    {"inflate", "expand", "I", "Swells the surface"},
    {"crease", "slice", "K", "Cuts a sharp fold"},
    {"pinch", "fold-horizontal", "P", "Draws the surface together"},
    {"flatten", "minus", "A", "Levels to a plane"},
    {"scrape", "shovel", "", "Shaves off what stands out"},
    {"fill", "arrow-up-to-line", "", "Fills hollows"},
    {"smooth", "waves", "S", "Evens out bumps. Shift does this with any brush."},
    {"smooth_volume", "droplet", "", "Smooths without shrinking"},
    {"grab", "hand-grab", "G", "Pulls a region as one piece"},
    {"snake_hook", "spline", "H", "Draws out horns and tendrils"},
    {"mask", "venetian-mask", "M", "Protects what it covers. Ctrl unmasks."},
    {"lasso", "lasso", "L", "Masks what is inside an outline. Ctrl unmasks."},
};

Command operation_command(Shell& shell, const char* name, const char* operation,
                          const std::function<tools::Settings()>& fields = {}) {
  return selection_command(shell, name, operation, [=, &shell] {
    apply_to_selection(shell.editor, tools::title_of(operation), operation,
                       fields ? fields() : tools::Settings());
  });
}

/// A menu in which meshes are ticked. `partners` is left with only those that still can be.
QWidget* merge_row(Shell& shell, const std::shared_ptr<std::set<ObjectId>>& partners) {
  tools::Editor& editor = shell.editor;
  const auto can_merge = [&editor](ObjectId id) {
    return id != editor.selection() && editor.scene().contains(id) && editor.scene()[id].geometry;
  };
  // Remeshing removes them, so a choice does not outlast the selection that it was made for.
  shell.watch([=, &editor, chosen_for = no_object]() mutable {
    const ObjectId now = editor.mode() == tools::Mode::Sculpt ? editor.selection() : no_object;
    if (std::exchange(chosen_for, now) != now) partners->clear();
    std::erase_if(*partners, std::not_fn(can_merge));
  });
  const auto label = [=, &editor]() -> std::string {
    if (partners->size() > 1) return std::to_string(partners->size()) + " meshes";
    return partners->empty() ? "Nothing" : editor.scene()[*partners->begin()].name;
  };
  return menu_row(shell, "Remesh with", label, [=, &editor] {
    std::set<ObjectId> shown;
    std::vector<Offer> offers;
    for (const ObjectId id : editor.scene().objects()) {
      if (!can_merge(id)) continue;
      if (editor.scene().shown(id)) shown.insert(id);
      const auto tick = [=] {
        if (partners->erase(id) == 0) partners->insert(id);
      };
      offers.push_back({editor.scene()[id].name, tick, partners->contains(id)});
    }
    offers.insert(offers.begin(), {{"Nothing", [=] { partners->clear(); }},
                                   {"All that is shown", [=] { *partners = shown; }}});
    return offers;
  });
}

void add_mask_section(Shell& shell, QBoxLayout& panel) {
  const auto extracted = [&editor = shell.editor] {
    const double size = length(editor.document().bounds(editor.require_selection()).size());
    return tools::Settings{{"name", editor.document().free_name("Extract")},
                           {"thickness", size / 100}};
  };
  const auto mask = [&](const char* name, const char* operation) {
    return operation_command(shell, name, operation);
  };
  Section(shell, panel, "Mask")
      .add_buttons(
          {mask("Clear", "mask.clear"), mask("All", "mask.fill"), mask("Invert", "mask.invert")})
      .add_buttons(
          {mask("Blur", "mask.blur"), mask("Grow", "mask.grow"), mask("Shrink", "mask.shrink")})
      .add_buttons({mask("Hide", "sculpt.hide"), mask("Reveal", "sculpt.reveal"),
                    operation_command(shell, "Extract", "mask.extract", extracted)});
}

void add_mesh_section(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  const auto voxels = std::make_shared<double>(150);
  auto* resolution = new Slider("Remesh resolution", {16, 1024, true});
  resolution->setToolTip("Voxels along the object's longest side");
  resolution->on_change = [=](double value, bool) { resolution->show_value(*voxels = value); };
  resolution->show_value(*voxels);
  const auto partners = std::make_shared<std::set<ObjectId>>();
  const auto remesh = [&editor, voxels, partners] {
    tools::remesh_selection(editor, *voxels, {partners->begin(), partners->end()});
  };
  Section(shell, panel, "Mesh")
      .add_switch("Dynamic detail", editor.brushes.dynamic_detail)
      .add(bind_settings("sculpt.stroke", editor.brushes.sculpt),
           {{"pixel_detail", "Detail size", 3, 40}})
      .add(resolution)
      .add(merge_row(shell, partners))
      .add_buttons({selection_command(shell, "Remesh", "mesh.remesh", remesh),
                    operation_command(shell, "Subdivide", "mesh.subdivide"),
                    operation_command(shell, "Symmetrize", "mesh.symmetrize")})
      .add_buttons({operation_command(shell, "Smooth all", "mesh.smooth")});
}

}  // namespace

Command mirror_command(tools::Editor& editor, tools::Settings& brush, tools::Mode mode, char axis) {
  const auto mirrors = [&brush](char which) {
    const auto found = brush.find("symmetry");
    return found != brush.end() &&
           std::get<std::string>(found->second).find(which) != std::string::npos;
  };
  const auto toggle = [=, &brush] {
    std::string axes;
    for (const char each : {'x', 'y', 'z'}) {
      if (mirrors(each) != (each == axis)) axes += each;
    }
    brush["symmetry"] = axes.empty() ? "none" : axes;
  };
  return {QString("Mirror ") + QChar(axis).toUpper(),
          "",
          axis == 'x' ? "X" : "",
          toggle,
          [=] { return mirrors(axis); },
          [&editor, mode] { return editor.mode() == mode; }};
}

void fill_sculpt_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Settings& settings = editor.brushes.sculpt;
  for (const auto& [name, icon, key, help] : sculpt_brushes) {
    const tools::Setting chosen = std::string(name);
    add_tool(shell, rail, tools::Mode::Sculpt,
             {to_qt(tools::title_of(name)),
              icon,
              key,
              [&settings, chosen] { settings["brush"] = chosen; },
              [&settings, chosen] { return settings["brush"] == chosen; },
              {},
              help});
  }

  const Binding brush = bind_settings("sculpt.stroke", settings);
  Section(shell, panel, "Brush")
      .add(brush, {{"pixel_radius", "Size", tools::least_brush_radius, tools::most_brush_radius},
                   {"strength", nullptr, 0, 2},
                   {"invert"}});
  const auto mirror = [&](char axis) {
    return mirror_command(editor, settings, tools::Mode::Sculpt, axis);
  };
  Section(shell, panel, "Symmetry")
      .add_buttons({mirror('x'), mirror('y'), mirror('z')})
      .add(brush, {{"radial", "Radial copies", 1, 24}, {"radial_axis"}});
  add_mesh_section(shell, panel);
  add_mask_section(shell, panel);
  Section(shell, panel, "Stroke", false)
      .add(brush, {{"pressure_strength", "Pressure sets strength"},
                   {"pressure_size", "Pressure sets size"},
                   {"spacing", nullptr, 0.05, 4},
                   {"stabiliser", nullptr, 0, 80},
                   {"front_faces_only"},
                   {"connected_only"},
                   {"alpha"}});
}

}  // namespace moulage::studio
