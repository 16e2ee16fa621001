#include <QFileInfo>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/rig.h"
#include "moulage/ops/fabric/remeshing.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

Section fabric_section(Shell& shell, QBoxLayout& panel, const char* title, bool starts_open) {
  Section section(shell, panel, title, starts_open);
  section.only_if([&shell] { return shell.editor.draping.has_fabric(); });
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
    if (draping.has_fabric()) slider->show_value(std::get<double>(draping.settings().at(key)));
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
  const auto playing = [&] { return draping.animation().empty() ? "None" : draping.animation(); };
  fabric_section(shell, panel, "Figure", true)
      .add(menu_row(shell, "Pins hold on to", figure, figures))
      .add(menu_row(shell, "Animation", playing, animations))
      .when([&, has_any = false]() mutable {
        if (draping.playing) return has_any;
        return has_any = draping.figure() != no_object &&
                         !animation_names(editor.scene(), draping.figure()).empty();
      });
}

void add_material_section(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  const auto preset = [&draping](const std::string& name) {
    return Command{.name = to_qt(tools::title_of(name)),
                   .run = [&draping, name] { draping.set("preset", name); },
                   .checked =
                       [&draping, name] {
                         return draping.setup().pieces[draping.piece()].fabric.preset == name;
                       }};
  };
  const auto piece = [&]() -> std::string {
    if (!draping.has_fabric()) return {};
    return editor.scene()[draping.setup().pieces[draping.piece()].object].name;
  };
  const auto pieces = [&] {
    std::vector<Offer> offers;
    for (const ClothSettings::Piece& each : draping.setup().pieces)
      offers.push_back(
          {editor.scene()[each.object].name, [&, id = each.object] { editor.select(id); }});
    return offers;
  };
  auto* grain = new Slider("Grain", {-90, 90, true, "°"});
  grain->setToolTip("Turns the threads: 45 is on the bias, and at 0 they follow the UVs");
  grain->on_change = [&](double degrees, bool is_final) {
    shell.act([&] { draping.set_grain(degrees, is_final); });
  };
  shell.watch([&, grain] {
    if (!draping.playing) grain->show_value(draping.grain());
  });
  fabric_section(shell, panel, "Fabric", true)
      .add(menu_row(shell, "Of the mesh", piece, pieces))
      .when([&] { return draping.setup().pieces.size() > 1; })
      .add_buttons({preset("silk"), preset("cotton"), preset("wool")})
      .add_buttons({preset("denim"), preset("leather")})
      .add(grain);
}

void add_advanced_section(Shell& shell, QBoxLayout& panel) {
  tools::Draping& draping = shell.editor.draping;
  const auto gravity = [&] { return draping.setup().gravity; };
  const auto set_gravity = [&, gravity](const Vec3& pull) {
    for (int axis = 0; axis < 3; ++axis) {
      if (pull[axis] != gravity()[axis])
        draping.set(std::string("gravity_") + "xyz"[axis], pull[axis]);
    }
  };
  const auto warp = [&] { return draping.setup().pieces[draping.piece()].warp.value_or(Vec3(0)); };
  const auto set_warp = [&](const Vec3& along) {
    draping.change("Grain", [&](ClothSettings& own) {
      own.pieces[draping.piece()].warp = along == Vec3(0) ? std::nullopt : std::optional(along);
    });
  };
  fabric_section(shell, panel, "Advanced", false)
      .add(vector_row(shell, "Gravity", gravity, set_gravity))
      .add(
          cloth_slider(shell, "Updraught", "updraught", {-20, 20, false, "m/s"}, "Wind from below"))
      .add(vector_row(shell, "Warp", warp, set_warp))
      .add(bind_cloth("cloth.set", draping),
           {{"settle", "Settle first for", 0, 10}, {"substeps", "Substeps; 0 chooses", 0, 1000}})
      .add(bind_settings("cloth.simulate", draping.output),
           {{"tolerance", "Export's error; 0 chooses", 0, 0.05}});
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
    if (!draping.has_fabric() || draping.is_open()) return;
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
  add_figure_section(shell, panel);
  add_material_section(shell, panel);
  fabric_section(shell, panel, "Output", true)
      .add(settings, {{"seconds", "Length", 0.1, 60}})
      .add(cloth_slider(shell, "Frames a second", "fps", {10, 120, true},
                        "Of the export; the cloth moves alike at any"))
      .add_buttons(
          {{.name = "Export animation…",
            .run = [&] { export_cloth(shell, files); },
            .help = "Runs the cloth from its first frame, and writes it with its figure"}});
  fabric_section(shell, panel, "Air", true)
      .add(settings, {{"wind/speed", "Wind", 0, 20}})
      .add(cloth_slider(shell, "Wind from", "heading", {-180, 180, true, "°"},
                        "0 is the front, +Z, and 90 is +X"))
      .add(settings, {{"gusts"}, {"drag", nullptr, 0, 10}});
  fabric_section(shell, panel, "Data sheet", false)
      .add(settings, {{"fabric/figures/density", "Weight", 0.02, 2},
                      {"fabric/figures/bending", "Stiffness", 1e-7, 1e-3},
                      {"fabric/figures/stretch", "Stretch", 10, 100'000},
                      {"fabric/figures/shear", "Shear", 0.5, 500},
                      {"fabric/figures/thickness", "Thickness", 0.0005, 0.02},
                      {"fabric/figures/friction", "Friction", 0, 1.5}});

  Section thrown = fabric_section(shell, panel, "Throw", false);
  for (const auto& [name, key] :
       {std::pair{"Along X", "velocity_x"}, {"Upwards", "velocity_y"}, {"Along Z", "velocity_z"}}) {
    thrown.add(cloth_slider(shell, name, key, {-20, 20, false, "m/s"}, "Its speed at the start"));
  }
  fabric_section(shell, panel, "Lands on", false)
      .add_switch(
          "The ground",
          [&] { return std::ranges::any_of(draping.setup().colliders, tools::is_ground); },
          [&](bool on) { draping.set("ground", on); })
      .add(settings, {{"scenery", "Other objects"}, {"self_collision", "Itself"}});
  add_cloth_mesh_section(shell, panel);
  add_advanced_section(shell, panel);
}

}  // namespace moulage::studio
