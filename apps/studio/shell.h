#pragma once

#include <QAction>
#include <QLabel>
#include <QTimer>
#include <atomic>
#include <functional>
#include <mutex>

#include "moulage/render/look.h"
#include "moulage/tools/editor.h"

namespace moulage::studio {

/// What the user has chosen of how the scene is drawn.
struct Display {
  std::string shader = "pbr";
  std::string sculpt_shader = "matcap";  ///< Form reads best without colour
  std::shared_ptr<const Image> image;
  double relief = 0.02;
  bool edges = false;
  bool grid = true;
  bool shadows = true;

  bool operator==(const Display&) const = default;
};

/// Something that the user can ask for, from a button, a menu or the keyboard.
struct Command {
  QString name;
  const char* icon = "";
  const char* shortcut = "";
  std::function<void()> run;
  std::function<bool()> checked;  ///< Given, it is a switch
  std::function<bool()> enabled;
  QString help;
};

/// What the parts of the window share: the editor, and the ways to act on it. Widgets keep no state
/// of their own, but watch() the editor and show it again after each action.
class Shell {
 public:
  explicit Shell(QWidget& window);

  /// Does something quick. A failure becomes a message.
  void attempt(FunctionRef<void()> action);
  /// The same, and then refreshes the window.
  void act(FunctionRef<void()> action);
  /// Does something that may be slow on another thread, with progress and Cancel, and returns when
  /// it is over. It must touch no widget. Returns whether it succeeded.
  bool work(const QString& title, FunctionRef<void()> job);
  /// While it is, the editor belongs to the other thread.
  [[nodiscard]] bool busy() const { return busy_; }

  void watch(std::function<void()> show) { watchers_.push_back(std::move(show)); }
  void refresh();

  /// Its shortcut works throughout the window, and shows in its tooltip.
  QAction* action(Command command);

  /// The parent for dialogs, which keeps them over it.
  [[nodiscard]] QWidget* window() const { return &window_; }

  /// Shows a message over the foot of the window for a while.
  void say(const QString& message, bool is_error = false);

  [[nodiscard]] std::string& shader() {
    return editor.mode() == tools::Mode::Sculpt ? display.sculpt_shader : display.shader;
  }

 private:
  /// From the working thread to the window's.
  struct Report {
    std::mutex mutex;
    std::string task;
    double fraction = 0;
    std::string warnings;
  };

  [[nodiscard]] ContextOptions context_options();
  void wait_with_progress(const QString& title, FunctionRef<bool()> is_done);

  QWidget& window_;
  QLabel* toast_;
  QTimer toast_timer_;
  std::vector<std::function<void()>> watchers_;
  bool busy_ = false;
  std::atomic<bool> cancel_ = false;
  Report report_;

 public:
  const Context context{context_options()};
  tools::Editor editor{context};
  Display display;
  int message_inset = 0;  ///< Pixels at the window's right that messages keep clear of
};

}  // namespace moulage::studio
