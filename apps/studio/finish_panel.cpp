#include <QFileDialog>

#include "moulage/ops/bake_summary.h"
#include "moulage/tools/finishing_commands.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

struct MapSwitch {
  const char* map;
  const char* name;
  bool is_in_material;
};

constexpr MapSwitch map_switches[] = {
    {"normal", "Normals", true},       {"ao", "Ambient occlusion", true},
    {"color", "Colour", true},         {"metallic_roughness", "Metal and roughness", true},
    {"emissive", "Glow", true},        {"object_normal", "Object normals", false},
    {"curvature", "Curvature", false}, {"height", "Height", false},
    {"thickness", "Thickness", false}};

/// A menu of the scene's objects, hidden ones included.
QWidget* object_row(Shell& shell, const QString& name, tools::Finishing::Pick& pick) {
  const tools::Editor& editor = shell.editor;
  const auto label = [&]() -> std::string {
    const ObjectId id = pick.in(editor.scene());
    return id == no_object ? "None" : editor.scene()[id].name;
  };
  return menu_row(shell, name, label, [&] {
    const Scene& scene = editor.scene();
    std::vector<Offer> offers{{"None", [&] { pick = {editor.scene(), no_object}; }}};
    std::vector<ObjectId> ids = scene.objects();
    std::ranges::stable_partition(ids, [&](ObjectId id) { return scene[id].parent == no_object; });
    for (const ObjectId id : ids) {
      if (id != editor.selection())
        offers.push_back({scene[id].name, [&, id] { pick = {editor.scene(), id}; }});
    }
    return offers;
  });
}

/// Textures are powers of two.
Binding with_square_sizes(Binding binding) {
  binding.write = [write = binding.write](const std::string& field, tools::Setting value,
                                          bool is_final) {
    if (field == "size") value = std::exp2(std::round(std::log2(std::get<double>(value))));
    write(field, value, is_final);
  };
  return binding;
}

Command slow_command(Shell& shell, const char* name, const char* title, const char* help,
                     void (*run)(tools::Editor&)) {
  return {.name = name,
          .run = [=, &shell] { shell.work(title, [&] { run(shell.editor); }); },
          .help = help};
}

void add_result_section(Shell& shell, Files& files, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  QLabel* names = plain_label("", "dim");
  QLabel* values = plain_label("", "Result");
  values->setAlignment(Qt::AlignRight);
  QBoxLayout* table = new_box(QBoxLayout::LeftToRight, "", 2, 4);
  table->addWidget(names);
  table->addWidget(values, 1);
  shell.watch([=, &editor] {
    QStringList left, right;
    for (const auto& [name, value] : ops::bake_summary(editor.finishing.figures)) {
      left << to_qt(name);
      right << to_qt(value);
    }
    names->setText(left.join('\n'));
    values->setText(right.join('\n'));
    table->parentWidget()->setVisible(!left.empty());
  });
  Section(shell, panel, "Result")
      .only_if([&editor] { return editor.finishing.low.in(editor.scene()) != no_object; })
      .add(table->parentWidget())
      .add_buttons({{.name = "Export the asset…",
                     .run = [&] { files.ask_to_export(editor.finishing.low.in(editor.scene())); },
                     .help = "Writes it alone, without its source"}});
}

void add_bake_section(Shell& shell, QBoxLayout& panel) {
  tools::Finishing& finishing = shell.editor.finishing;
  const auto to_files = [&shell] {
    const QString folder = QFileDialog::getExistingDirectory(shell.window(), "Folder for the maps");
    if (folder.isEmpty()) return;
    if (shell.work("Baking", [&] { bake_subject(shell.editor, folder.toStdString()); })) {
      shell.say("Wrote the maps to " + QFileInfo(folder).fileName());
    }
  };
  // A map that no material holds would be lost without a file.
  const auto bake = [&shell, &finishing, to_files] {
    for (const MapSwitch& each : map_switches) {
      if (!each.is_in_material && finishing.maps[each.map]) return to_files();
    }
    shell.work("Baking", [&] { bake_subject(shell.editor); });
  };
  Section(shell, panel, "Bake", false)
      .add_hint("Select the low mesh, which needs UVs.")
      .add(object_row(shell, "From", finishing.high))
      .add(object_row(shell, "Cage", finishing.cage))
      .add(bind_settings("bake", finishing.matching),
           {{"match_names", "Match parts by name"},
            {"distance", "Ray distance; 0 finds it", 0, 0.5}})
      .add_buttons(
          {{.name = "Bake", .run = bake, .help = "Puts the maps in its materials"},
           {.name = "Bake to files…", .run = to_files, .help = "Also writes them as PNGs"}});
  Section maps(shell, panel, "Maps to bake", false);
  for (const MapSwitch& each : map_switches) maps.add_switch(each.name, finishing.maps[each.map]);
  maps.add_switch("DirectX green in files", finishing.directx_files);
}

}  // namespace

void fill_finish_mode(Shell& shell, Files& files, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Finishing& finishing = editor.finishing;
  add_tool(
      shell, rail, tools::Mode::Finish,
      {"Before and after", "columns-2", "B", [&] { finishing.compares = !finishing.compares; },
       [&] { return editor.is_comparing(); }, [&] { return finishing.has_pair(editor.scene()); },
       "The source to the left of the line, and the asset to its right"});

  QToolButton* make =
      button_for(shell.action(slow_command(shell, "Make game-ready", "Making it game-ready",
                                           "Decimates, unwraps and bakes a copy of the selection",
                                           tools::make_game_ready)),
                 Qt::ToolButtonTextOnly, "primary");
  make->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  const Binding quality = with_square_sizes(bind_settings("gameready", finishing.quality));
  Section(shell, panel, "Game-ready")
      .add(bind_settings("gameready", finishing.budget), {{"triangles", nullptr, 100, 200'000}})
      .add(quality, {{"size", "Texture size", 128, 8192}})
      .add(make);
  add_result_section(shell, files, panel);
  Section(shell, panel, "Stage by stage")
      .add_buttons(
          {slow_command(shell, "Decimate", "Decimating", "Makes a light copy, and hides the source",
                        tools::decimate_subject),
           slow_command(shell, "Unwrap", "Unwrapping", "Gives the selection new UVs",
                        tools::unwrap_subject)});
  add_bake_section(shell, panel);

  const auto is_deep = [&finishing] {
    const ops::Field& bits = tools::field_of("gameready", "bits");
    return tools::setting_or_default(finishing.quality, bits) == tools::Setting(16.0);
  };
  Section(shell, panel, "Quality", false)
      .add(quality,
           {{"samples", "Occlusion rays", 4, 512}, {"antialias", "Anti-aliasing"}, {"denoise"}})
      .add_switch("16 bits a channel", is_deep,
                  [&finishing](bool on) { finishing.quality["bits"] = on ? 16.0 : 8.0; });
}

}  // namespace moulage::studio
