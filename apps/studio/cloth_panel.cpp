#include <QElapsedTimer>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/live_fabric.h"
#include "moulage/tools/cape.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// Steps the cloth at the pace of the clock while it plays. When it cannot keep up, it slows down.
void keep_time(Shell& shell, QObject* owner) {
  static constexpr int most_frames_a_tick = 3;
  auto* timer = new QTimer(owner);
  const auto clock = std::make_shared<QElapsedTimer>();
  timer->callOnTimeout([&shell, clock] {
    const int due = qRound(clock->restart() * shell.editor.draping.fps() / 1000);
    shell.act([&] { shell.editor.draping.step(std::clamp(due, 1, most_frames_a_tick)); });
  });
  shell.watch([&draping = shell.editor.draping, timer, clock] {
    if (!draping.playing) {
      timer->stop();
    } else if (!timer->isActive()) {
      clock->start();
      timer->start(static_cast<int>(1000 / draping.fps()));
    }
  });
}

std::string cloth_status(tools::Editor& editor) {
  const tools::Draping& draping = editor.draping;
  if (draping.object() == no_object) return "Select a mesh or a figure, or add a cloth";
  const auto count = [](size_t number, const char* what) {
    return text("{} {}{}", number, what, number == 1 ? "" : "s");
  };
  std::string words =
      text("{:.2f} s  ·  {}", draping.seconds(), count(draping.pins().size(), "pin"));
  if (draping.is_classic()) return words;
  if (const size_t seams = draping.setup().seams.size()) words += "  ·  " + count(seams, "seam");
  if (!draping.run()) return words + "\n";
  const cloth::FabricCloth& cloth = draping.run()->cloth();
  words += text("\n{:.1f}% stretch  ·  {}", 100 * cloth.stretch().mean,
                count(cloth.substeps(), "substep"));
  if (draping.playing) return words;
  return words + "  ·  " + count(cloth.crossings(editor.document().context()), "crossing");
}

const char* cloth_hint(const tools::Editor& editor) {
  const tools::Draping& draping = editor.draping;
  switch (draping.tool) {
    case tools::Draping::Tool::PinBrush:
      return "Drag over the cloth to pin it. With Ctrl, the brush frees it.";
    case tools::Draping::Tool::Needle:
      return draping.has_half_seam()
                 ? "Now mark the border to sew it to, on this mesh or on another."
                 : "Click a border, or drag along a part of it. Ctrl and a click unpick a seam.";
    case tools::Draping::Tool::Hand: break;
  }
  if (editor.props.chosen() && draping.is_open()) return "Press Reset to move things by hand.";
  if (editor.props.key()) return "Drag the handles to where it is to be by then.";
  return "Click the cloth to pin it, and click a pin to free it. Drag to pull it about.";
}

void fill_cloth_rail(Shell& shell, QBoxLayout& rail) {
  using Tool = tools::Draping::Tool;
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  const auto has_cloth = [&] { return draping.object() != no_object; };
  const auto has_fabric = [&] { return draping.has_fabric(); };
  const auto add = [&](Command command) {
    add_tool(shell, rail, tools::Mode::Cloth, std::move(command));
  };
  const auto is_ready = [&] {
    return draping.is_open() || shell.work("Preparing the cloth", [&] { draping.start(); });
  };
  const auto play = [&, is_ready] { draping.playing = is_ready() && !draping.playing; };
  const auto step = [&, is_ready] {
    draping.playing = false;
    if (is_ready()) draping.step(1);
  };
  const auto tool = [&](Tool which, Command command) {
    command.run = [&, which] { draping.tool = draping.tool == which ? Tool::Hand : which; };
    command.checked = [&, which] { return draping.tool == which; };
    add(std::move(command));
  };
  add({"Play", "play", "Space", play, [&] { return draping.playing; }, has_cloth, "Or pause"});
  QAction* playing = qobject_cast<QToolButton*>(rail.itemAt(0)->widget())->defaultAction();
  QObject::connect(playing, &QAction::toggled, [playing](bool on) {
    playing->setText(on ? "Pause" : "Play");
    playing->setIcon(icon_named(on ? "pause" : "play"));
  });
  add({"Step", "step-forward", "Right", step, {}, has_cloth, "One frame"});
  add({.name = "Reset",
       .icon = "rotate-ccw",
       .shortcut = "R",
       .run = [&] { draping.reset(); },
       .enabled = [&] { return draping.can_reset(); },
       .help = "Back to the first frame, and from there to the shape before any was kept"});
  add({.name = "Keep",
       .icon = "check",
       .shortcut = "Return; Enter",
       .run = [&] { editor.settle(); },
       .enabled = [&] { return draping.is_open() && !draping.moves_objects(); },
       .help = "Makes this shape the mesh, as leaving Cloth does"});
  rail.addSpacing(8);
  tool(Tool::PinBrush, {.name = "Pin brush",
                        .icon = "pin",
                        .shortcut = "P",
                        .enabled = has_cloth,
                        .help = "Drag to pin, or with Ctrl to free"});
  add({.name = "Pin the mask",
       .icon = "venetian-mask",
       .run = [&] { draping.pin_mask(); },
       .enabled = has_fabric,
       .help = "Pins what was masked in Sculpt"});
  add({.name = "Unpin all",
       .icon = "pin-off",
       .run = [&] { draping.set_pins({}); },
       .enabled = [&] { return !draping.pins().empty(); }});
  tool(Tool::Needle, {.name = "Sew",
                      .icon = "spool",
                      .shortcut = "S",
                      .enabled = has_fabric,
                      .help = "Mark one border, and then the one to sew it to"});
  rail.addSpacing(8);
  using Form = tools::Collider::Shape;
  for (const auto& [name, icon, form] : {std::tuple{"Add a sphere", "circle", Form::Sphere},
                                         {"Add a capsule", "pill", Form::Capsule},
                                         {"Add a plane", "square", Form::Plane}}) {
    add({.name = name,
         .icon = icon,
         .run = [&editor, form] { editor.props.add(form); },
         .enabled = has_fabric,
         .help = "For the cloth to land on, or be pushed by"});
  }
  add({.name = "Add a cape",
       .icon = "shirt",
       .run = [&] { add_cape(editor); },
       .enabled =
           [&] {
             return selected_object(shell) && !selected_object(shell)->cloth &&
                    !draping.is_classic();
           },
       .help = "Fits one to the selected figure, and pins it at the neck"});
  keep_time(shell, &rail);
}

}  // namespace

void fill_cloth_mode(Shell& shell, Files& files, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Draping& draping = shell.editor.draping;
  fill_cloth_rail(shell, rail);

  QLabel* status = plain_label("", "Cloth status");
  QLabel* hint = plain_label("", "hint");
  status->setWordWrap(true);
  hint->setWordWrap(true);
  shell.watch([=, &shell] {
    status->setText(to_qt(cloth_status(shell.editor)));
    hint->setText(cloth_hint(shell.editor));
  });
  Section(shell, panel, "Cloth").add(status).add(hint);

  Section(shell, panel, "Pin brush")
      .only_if([&] { return draping.tool == tools::Draping::Tool::PinBrush; })
      .add(bind_settings("sculpt.stroke", draping.pin_brush), {{"pixel_radius", "Size", 2, 200}});
  Section(shell, panel, "Springs")
      .only_if([&] { return draping.is_classic(); })
      .add(bind_cloth("cloth.springs", draping), {{"density", nullptr, 1, 1000},
                                                  {"ks", "Stiffness", 10, 50'000},
                                                  {"damping", nullptr, 0, 2},
                                                  {"enable_structural", "Structural"},
                                                  {"enable_shearing", "Shearing"},
                                                  {"enable_bending", "Bending"}});
  add_prop_sections(shell, panel);
  add_fabric_sections(shell, files, panel);
}

}  // namespace moulage::studio
