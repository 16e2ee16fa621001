#include <QElapsedTimer>

#include "moulage/tools/commands.h"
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

}  // namespace

void fill_cloth_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  const auto is_open = [&] { return draping.object() != no_object; };
  const auto can_run = [&shell, is_open] {
    return is_open() || (selected_object(shell) && selected_object(shell)->geometry);
  };
  const auto add = [&](Command command) {
    add_tool(shell, rail, tools::Mode::Cloth, std::move(command));
  };
  const auto play = [&] {
    editor.ready_cloth();
    draping.playing = !draping.playing;
  };
  const auto step = [&] {
    editor.ready_cloth();
    draping.playing = false;
    draping.step(1);
  };
  add({"Play", "play", "Space", play, [&] { return draping.playing; }, can_run, "Or pause"});
  QAction* playing = qobject_cast<QToolButton*>(rail.itemAt(0)->widget())->defaultAction();
  QObject::connect(playing, &QAction::toggled, [playing](bool on) {
    playing->setText(on ? "Pause" : "Play");
    playing->setIcon(icon_named(on ? "pause" : "play"));
  });
  add({"Step", "step-forward", "Right", step, {}, can_run, "One frame"});
  add({"Reset",
       "rotate-ccw",
       "R",
       [&] { draping.reset(); },
       {},
       is_open,
       "Back to the first frame"});
  add({"Pin brush", "pin", "P", [&] { draping.paints_pins = !draping.paints_pins; },
       [&] { return draping.paints_pins; }, can_run, "Drag to pin, or with Ctrl to free"});
  add({"Unpin all",
       "pin-off",
       "",
       [&] { draping.set_pins({}); },
       {},
       [&draping, is_open] { return is_open() && !draping.pins().empty(); }});
  rail.addSpacing(8);
  add({"Keep",
       "check",
       "Return",
       [&] { editor.settle(); },
       {},
       is_open,
       "Makes this shape the mesh, as leaving Cloth does"});
  keep_time(shell, &rail);

  QLabel* status = plain_label("");
  shell.watch([=, &draping] {
    const size_t pins = is_open() ? draping.pins().size() : 0;
    status->setText(!can_run() ? "Select a mesh, or add a cloth"
                               : QString("%1 s  ·  %2 %3")
                                     .arg(draping.seconds(), 0, 'f', 2)
                                     .arg(pins)
                                     .arg(pins == 1 ? "pin" : "pins"));
  });
  Section(shell, panel, "Cloth")
      .add(status)
      .add_hint("Click the cloth to pin it, and click a pin to free it. Drag to pull it about.");

  Section(shell, panel, "Pin brush")
      .only_if([&] { return draping.paints_pins; })
      .add(bind_settings("sculpt.stroke", draping.pin_brush), {{"pixel_radius", "Size", 2, 200}});

  const auto is_classic = [&draping] { return draping.is_classic(); };
  const auto is_fabric = [&draping] { return !draping.is_classic(); };
  const auto bind = [&](const char* operation) {
    return Binding{operation, [&] { return draping.settings(); },
                   [&](const std::string& field, const tools::Setting& value, bool) {
                     draping.set(field, value);
                   }};
  };
  Section(shell, panel, "Springs")
      .only_if(is_classic)
      .add(bind("cloth.springs"), {{"density", nullptr, 1, 1000},
                                   {"ks", "Stiffness", 10, 50'000},
                                   {"damping", nullptr, 0, 2},
                                   {"enable_structural", "Structural"},
                                   {"enable_shearing", "Shearing"},
                                   {"enable_bending", "Bending"}});
  const auto preset = [&draping](const std::string& name) {
    return Command{.name = to_qt(tools::title_of(name)),
                   .run = [&draping, name] { draping.set("preset", name); },
                   .checked =
                       [&draping, name] {
                         const auto chosen = draping.settings().find("preset");
                         return chosen != draping.settings().end() &&
                                chosen->second == tools::Setting(name);
                       }};
  };
  Section(shell, panel, "Fabric")
      .only_if(is_fabric)
      .add_buttons({preset("silk"), preset("cotton"), preset("wool")})
      .add_buttons({preset("denim"), preset("leather")})
      .add(bind("cloth.simulate"), {{"fabric/figures/density", "Weight", 0.02, 2},
                                    {"fabric/figures/bending", "Stiffness", 1e-7, 1e-3},
                                    {"fabric/figures/shear", "Shear", 0.5, 500},
                                    {"fabric/figures/thickness", "Thickness", 0.0005, 0.02},
                                    {"fabric/figures/friction", "Friction", 0, 1.5}});
  Section(shell, panel, "Air")
      .only_if(is_fabric)
      .add(bind("cloth.simulate"), {{"wind/speed", "Wind", -10, 10}, {"drag", nullptr, 0, 10}});
  const auto restart = [&] { draping.reset(); };
  Section(shell, panel, "Lands on")
      .only_if(is_fabric)
      .add_switch("The ground", draping.obstacles.floor, restart)
      .add_switch("Other objects", draping.obstacles.objects, restart)
      .add(bind("cloth.simulate"), {{"self_collision", "Itself"}});
}

}  // namespace moulage::studio
