#include <QElapsedTimer>

#include "moulage/tools/commands.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// Steps the cloth at the pace of the clock while it plays. When it cannot keep up, it slows down.
void keep_time(Shell& shell, QObject* owner) {
  static constexpr int frames_a_second = 90, most_frames_a_tick = 6;
  auto* timer = new QTimer(owner);
  const auto clock = std::make_shared<QElapsedTimer>();
  timer->callOnTimeout([&shell, clock] {
    const int due = qRound(clock->restart() * frames_a_second / 1000.0);
    shell.act([&] { shell.editor.draping.step(std::clamp(due, 1, most_frames_a_tick)); });
  });
  shell.watch([&draping = shell.editor.draping, timer, clock] {
    if (!draping.playing) {
      timer->stop();
    } else if (!timer->isActive()) {
      clock->start();
      timer->start(1000 / frames_a_second);
    }
  });
}

}  // namespace

void fill_cloth_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  tools::Draping& draping = editor.draping;
  const auto is_open = [&] { return draping.object() != no_object; };
  const auto can_run = [&shell, is_open] {
    return is_open() || (selected_object(shell) && selected_object(shell)->canvas);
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
    status->setText(!can_run() ? "Select a canvas, or add a cloth"
                               : QString("%1 s  ·  %2 %3")
                                     .arg(draping.seconds(), 0, 'f', 2)
                                     .arg(pins)
                                     .arg(pins == 1 ? "pin" : "pins"));
  });
  Section(shell, panel, "Cloth")
      .add(status)
      .add_hint("Click the cloth to pin it, and click a pin to free it. Drag to pull it about.");

  const Binding springs{"cloth.springs", [&] { return draping.settings(); },
                        [&](const std::string& field, const tools::Setting& value, bool) {
                          draping.set(field, value);
                        }};
  Section(shell, panel, "Fabric")
      .add(springs, {{"density", nullptr, 1, 1000},
                     {"ks", "Stiffness", 10, 50'000},
                     {"damping", nullptr, 0, 2}});
  Section(shell, panel, "Springs")
      .add(springs, {{"enable_structural", "Structural"},
                     {"enable_shearing", "Shearing"},
                     {"enable_bending", "Bending"}});
  const auto restart = [&] { draping.reset(); };
  Section(shell, panel, "Lands on")
      .only_if([&draping, is_open] { return !is_open() || !draping.is_classic(); })
      .add_switch("The ground", draping.obstacles.floor, restart)
      .add_switch("Round objects", draping.obstacles.balls, restart);
}

}  // namespace moulage::studio
