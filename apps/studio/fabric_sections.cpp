#include <QFileInfo>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/rig.h"
#include "moulage/ops/fabric/remeshing.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

bool has_fabric(const tools::Draping& draping) {
  return !draping.is_classic() && draping.object() != no_object;
}

Section fabric_section(Shell& shell, QBoxLayout& panel, const char* title, bool starts_open) {
  Section section(shell, panel, title, starts_open);
  section.only_if([&shell] { return has_fabric(shell.editor.draping); });
  return section;
}

/// For a setting that is no field of its own.
QWidget* cloth_slider(Shell& shell, const char* name, const char* key, const Slider::Range& range,
                      const char* help) {
  tools::Draping& draping = shell.editor.draping;
  auto* slider = new Slider(name, range);
  slider->setToolTip(help);
  slider->on_change = [&, key](double value, bool is_final) {
    shell.act([&] { draping.set(key, value, is_final); });
  };
  shell.watch([&, slider, key] {
    if (has_fabric(draping)) slider->show_value(std::get<double>(draping.settings().at(key)));
  });
  return slider;
}

/// What is at the top of the scene and holds a mesh other than the cloth.
std::vector<ObjectId> figures_in(const tools::Editor& editor) {
  const Scene& scene = editor.scene();
  std::set<ObjectId> roots;
  for (ObjectId id : scene.objects()) {
    if (!scene[id].geometry || editor.draping.includes(id)) continue;
    while (scene[id].parent != no_object) id = scene[id].parent;
    if (!editor.draping.includes(id)) roots.insert(id);
  }
  return {roots.begin(), roots.end()};
}

void add_figure_section(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  const auto figure = [&]() -> std::string {
    return draping.figure() == no_object ? "Nothing" : editor.scene()[draping.figure()].name;
  };
  const auto figures = [&] {
    std::vector<Offer> offers{{"Nothing", [&] { draping.set_figure(no_object); }}};
    for (const ObjectId id : figures_in(editor))
      offers.push_back({editor.scene()[id].name, [&, id] { draping.set_figure(id); }});
    return offers;
  };
  const auto animations = [&] {
    std::vector<Offer> offers{{"None", [&] { draping.set_animation(""); }}};
    for (const std::string& name : animation_names(editor.scene(), draping.figure()))
      offers.push_back({name, [&, name] { draping.set_animation(name); }});
    return offers;
  };
  QWidget* plays = menu_row(
      shell, "Animation",
      [&] { return draping.animation().empty() ? "None" : draping.animation(); }, animations);
  shell.watch([&, plays] {
    if (draping.playing) return;
    plays->setVisible(draping.figure() != no_object &&
                      !animation_names(editor.scene(), draping.figure()).empty());
  });
  fabric_section(shell, panel, "Figure", true)
      .add(menu_row(shell, "Pins hold on to", figure, figures))
      .add(plays);
}

void export_cloth(Shell& shell, Files& files) {
  const QString path = files.ask_for_new_file(
      "Export animation", {"Animated glTF binary (*.glb)", "Animated glTF (*.gltf)",
                           "A mesh for each frame (*.obj)", "A picture for each frame (*.png)"});
  if (path.isEmpty()) return;
  tools::Editor& editor = shell.editor;
  const tools::Record picture = tools::Record()
                                    .set_view(editor.view.camera(), editor.view.size)
                                    .set("shader", shell.shader());
  shell.work("Exporting the animation", [&] {
    editor.release();
    const ops::Figures figures = editor.draping.write(path.toStdString(), picture);
    const auto figure = [&](const char* name) {
      return std::get<double>(
          std::ranges::find(figures, name, &ops::Figures::value_type::first)->second);
    };
    shell.context.warn(text("Exported {}: {} frames, {:.1f}% stretch, {} crossings",
                            QFileInfo(path).fileName().toStdString(), figure("frames"),
                            100 * figure("stretch"), figure("crossings")));
  });
}

void add_cloth_mesh_section(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  struct Wanted {
    double edge = 0;
    const void* geometry = nullptr;  ///< That whose edges it started from
    double unit = 1;
  };
  const auto wanted = std::make_shared<Wanted>();
  auto* edge = new Slider("Edge length", {0.002, 0.2, false, "m"});
  edge->setToolTip("Folds need about four edges each, so 1 to 2 cm suits a garment");
  edge->on_change = [edge, wanted](double value, bool /*is_final*/) {
    edge->show_value(wanted->edge = value);
  };
  QLabel* size = plain_label("", "dim");
  shell.watch([&, edge, size, wanted] {
    if (!has_fabric(draping) || draping.is_open()) return;
    const Geometry& geometry = editor.scene()[draping.object()].geometry;
    const double unit = draping.setup().unit;
    if (geometry.identity() == wanted->geometry && unit == wanted->unit) return;
    const Mesh mesh = ops::in_world(geometry.mesh(shell.context),
                                    ops::placement_of(editor.scene(), draping.object()));
    *wanted = {ops::mean_edge(mesh) * unit, geometry.identity(), unit};
    edge->show_value(wanted->edge);
    size->setText(to_qt(text("{} triangles, {:.3g} m across", mesh.triangle_count(),
                             length(mesh.bounds().size()) * unit)));
  });

  const auto others = [&]() -> std::string {
    const std::vector<ClothSettings::Piece>& pieces = draping.setup().pieces;
    if (pieces.size() > 2) return text("{} meshes", pieces.size() - 1);
    return pieces.size() == 2 ? editor.scene()[pieces[1].object].name : "Nothing";
  };
  const auto meshes = [&] {
    std::vector<Offer> offers;
    for (const ObjectId id : editor.scene().objects()) {
      if (!editor.scene()[id].geometry || id == draping.object()) continue;
      offers.push_back({editor.scene()[id].name,
                        [&, id] { draping.set_included(id, !draping.includes(id)); },
                        draping.includes(id)});
    }
    return offers;
  };
  const auto remesh = [&, wanted] {
    shell.work("Remeshing", [&] { draping.remesh(wanted->edge); });
  };
  fabric_section(shell, panel, "Mesh", false)
      .add(size)
      .add(edge)
      .add_buttons({{.name = "Remesh the cloth",
                     .run = remesh,
                     .help = "Keeps its UVs, paint, pins and seams"}})
      .add(menu_row(shell, "Runs with", others, meshes))
      .add(bind_cloth("cloth.set", draping), {{"unit", "Metres in a unit", 0.001, 10}});
}

}  // namespace

void add_fabric_sections(Shell& shell, Files& files, QBoxLayout& panel) {
  tools::Draping& draping = shell.editor.draping;
  const Binding settings = bind_cloth("cloth.set", draping);
  const auto preset = [&draping](const std::string& name) {
    return Command{
        .name = to_qt(tools::title_of(name)),
        .run = [&draping, name] { draping.set("preset", name); },
        .checked = [&draping, name] { return draping.setup().pieces[0].fabric.preset == name; }};
  };
  add_figure_section(shell, panel);
  fabric_section(shell, panel, "Fabric", true)
      .add_buttons({preset("silk"), preset("cotton"), preset("wool")})
      .add_buttons({preset("denim"), preset("leather")});
  fabric_section(shell, panel, "Air", true)
      .add(settings, {{"wind/speed", "Wind", 0, 20}})
      .add(cloth_slider(shell, "Wind from", "heading", {-180, 180, true, "°"},
                        "0 is the front, +Z, and 90 is +X"))
      .add(settings, {{"gusts"}, {"drag", nullptr, 0, 10}});
  fabric_section(shell, panel, "Output", true)
      .add(settings, {{"seconds", "Length", 0.1, 60}})
      .add(cloth_slider(shell, "Frames a second", "fps", {10, 120, true},
                        "Of the export; the cloth moves alike at any"))
      .add_buttons(
          {{.name = "Export animation…",
            .run = [&] { export_cloth(shell, files); },
            .help = "Runs the cloth from its first frame, and writes it with its figure"}});
  fabric_section(shell, panel, "Data sheet", false)
      .add(settings, {{"fabric/figures/density", "Weight", 0.02, 2},
                      {"fabric/figures/bending", "Stiffness", 1e-7, 1e-3},
                      {"fabric/figures/stretch", "Stretch", 10, 100'000},
                      {"fabric/figures/shear", "Shear", 0.5, 500},
                      {"fabric/figures/thickness", "Thickness", 0.0005, 0.02},
                      {"fabric/figures/friction", "Friction", 0, 1.5}})
      .add(cloth_slider(shell, "Gravity", "gravity", {0, 30, false, "m/s²"}, "Its pull"));

  auto* ground = new Switch("The ground");
  QObject::connect(ground, &Switch::clicked,
                   [&](bool on) { shell.act([&] { draping.set("ground", on); }); });
  shell.watch([&, ground] {
    ground->setChecked(has_fabric(draping) && std::get<bool>(draping.settings().at("ground")));
  });
  fabric_section(shell, panel, "Lands on", false)
      .add(ground)
      .add(settings, {{"scenery", "Other objects"}, {"self_collision", "Itself"}});
  add_cloth_mesh_section(shell, panel);
}

}  // namespace moulage::studio
