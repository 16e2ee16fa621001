// bench_studio STEPS.json: runs steps in Studio's window, and prints the seconds of each. Those
// with "shown" count until the panels and the picture are up to date, less the time of drawing a
// picture in which nothing has changed. The others run unseen, and count as nothing.

#include <QApplication>
#include <QElapsedTimer>
#include <QSettings>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "apps/studio/application.h"
#include "apps/studio/viewport.h"
#include "apps/studio/window.h"
#include "moulage/core/files.h"
#include "moulage/core/heap.h"
#include "moulage/formats/json.h"

namespace {

using namespace moulage;

void carry_out(tools::Editor& editor, const nlohmann::ordered_json& step) {
  const size_t position = editor.document().position(), steps = step.value("steps", 1);
  if (step["op"] == "undo") return editor.go_to(position - steps);
  if (step["op"] == "redo") return editor.go_to(position + steps);
  editor.document().apply("", step.dump());
}

/// Selects the step's object, in the mode that has its control.
void turn_to(tools::Editor& editor, const nlohmann::ordered_json& step) {
  const std::string op = step["op"], family = op.substr(0, op.find('.'));
  if (!step.contains("object")) return;
  editor.select(editor.scene().find(step["object"].get<std::string>()));
  const bool sculpts = family == "sculpt" || family == "mask" || family == "mesh";
  const bool paints = family == "paint" || family == "layer" || family == "canvas";
  editor.set_mode(sculpts  ? tools::Mode::Sculpt
                  : paints ? tools::Mode::Paint
                           : tools::Mode::Arrange);
}

/// With all that it leaves for the event loop, but for timers.
double seconds_of(FunctionRef<void()> action) {
  QElapsedTimer timer;
  timer.start();
  action();
  for (int pass = 0; pass < 2; ++pass) QCoreApplication::sendPostedEvents();
  return static_cast<double>(timer.nsecsElapsed()) * 1e-9;
}

}  // namespace

int main(int count, char** arguments) try {
  tune_heap();
  const std::filesystem::path file = arguments[1], folder = file.parent_path();
  current_path(folder);
  setenv("XDG_STATE_HOME", folder.c_str(), 1);
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.c_str());
  studio::prepare_application();
  const QApplication application(count, arguments);
  studio::set_up_application();
  studio::Window window;
  auto& view = *static_cast<studio::SceneView*>(window.findChild<QOpenGLWidget*>());
  tools::Editor& editor = window.shell.editor;
  window.show();
  window.files.start_with(tools::Shape::Cube);
  while (!view.is_settled()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  editor.replace(std::make_unique<tools::Document>(window.shell.context));

  std::vector<double> seconds;
  for (nlohmann::ordered_json step : parse_json(as_text(read_file(file)))) {
    if (step.erase("shown") == 0) {
      carry_out(editor, step);
      seconds.push_back(0);
      continue;
    }
    seconds_of([&] { window.shell.act([&] { turn_to(editor, step); }); });
    const int frames = view.frames_drawn();
    seconds.push_back(seconds_of([&] {
      if (!window.shell.work("", [&] { carry_out(editor, step); })) fail("{} failed", step.dump());
    }));
    if (view.frames_drawn() > frames) seconds.back() -= seconds_of([&] { view.update(); });
  }
  std::puts(nlohmann::ordered_json(seconds).dump().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
