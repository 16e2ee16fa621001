#include "shell.h"

#include <QBoxLayout>
#include <QDialog>
#include <QEventLoop>
#include <QProgressBar>
#include <QPushButton>
#include <QStyle>
#include <future>

#include "moulage/core/error.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// It stays until the work has really stopped.
class ProgressDialog final : public QDialog {
 public:
  ProgressDialog(QWidget& window, const QString& title, std::atomic<bool>& cancel)
      : QDialog(&window, Qt::Dialog | Qt::FramelessWindowHint), cancel_(cancel) {
    setObjectName("progress");
    setModal(true);
    setFixedWidth(340);
    auto* heading = new QLabel(title);
    heading->setTextFormat(Qt::PlainText);
    task->setTextFormat(Qt::PlainText);
    task->setObjectName("hint");
    bar->setTextVisible(false);
    auto* button = new QPushButton("Cancel");
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this] { reject(); });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(22, 20, 22, 18);
    column->setSpacing(10);
    for (QWidget* part : std::initializer_list<QWidget*>{heading, bar, task})
      column->addWidget(part);
    column->addWidget(button, 0, Qt::AlignRight);
  }

  void reject() override { cancel_ = true; }

  QLabel* task = new QLabel;
  QProgressBar* bar = new QProgressBar;

 private:
  std::atomic<bool>& cancel_;
};

}  // namespace

Shell::Shell(QWidget& window) : window_(window), toast_(new QLabel(&window)) {
  toast_->setObjectName("toast");
  toast_->setTextFormat(Qt::PlainText);
  toast_->setAttribute(Qt::WA_TransparentForMouseEvents);
  toast_->hide();
  toast_timer_.setSingleShot(true);
  toast_timer_.callOnTimeout(toast_, &QWidget::hide);
}

ContextOptions Shell::context_options() {
  const auto on_progress = [this](std::string_view task, double fraction) {
    const std::scoped_lock lock(report_.mutex);
    report_.task = task;
    report_.fraction = fraction;
  };
  const auto on_warning = [this](std::string_view message) {
    const std::scoped_lock lock(report_.mutex);
    if (report_.warnings.size() < 600) report_.warnings += text("{}\n", message);
  };
  return {.cancel = &cancel_, .on_progress = on_progress, .on_warning = on_warning};
}

void Shell::attempt(FunctionRef<void()> action) {
  if (busy_) return;
  try {
    action();
  } catch (const Cancelled&) {
    say("Cancelled");
  } catch (const std::bad_alloc&) {
    say("There is not enough memory for that", true);
  } catch (const std::exception& error) {
    say(to_qt(error.what()), true);
  }
}

void Shell::act(FunctionRef<void()> action) {
  attempt(action);
  refresh();
}

bool Shell::work(const QString& title, FunctionRef<void()> job) {
  using namespace std::chrono_literals;
  bool succeeded = false;
  act([&] {
    report_.task.clear();
    report_.fraction = 0;
    std::future<void> done = std::async(std::launch::async, [&] {
      job();
      succeeded = true;
      (void)editor.document().count_triangles();
    });
    busy_ = true;
    if (done.wait_for(200ms) != std::future_status::ready) {
      wait_with_progress(title, [&] { return done.wait_for(0s) == std::future_status::ready; });
    }
    busy_ = false;
    // Cancel came too late if the job itself was done.
    if (!cancel_.exchange(false) || !succeeded) done.get();
  });
  return succeeded;
}

void Shell::wait_with_progress(const QString& title, FunctionRef<bool()> is_done) {
  ProgressDialog dialog(window_, title, cancel_);
  QEventLoop loop;
  QTimer timer;
  timer.callOnTimeout([&] {
    if (is_done()) loop.quit();
    const std::scoped_lock lock(report_.mutex);
    dialog.task->setText(cancel_ ? "Stopping…" : to_qt(tools::title_of(report_.task)));
    dialog.bar->setValue(static_cast<int>(100 * report_.fraction));
  });
  timer.start(30);
  dialog.show();
  loop.exec();
}

void Shell::refresh() {
  for (const auto& show : watchers_) attempt(show);
  if (busy_ || report_.warnings.empty()) return;
  say(to_qt(std::exchange(report_.warnings, {})).trimmed());
}

QAction* Shell::action(Command command) {
  auto* made = new QAction(icon_named(command.icon), command.name, &window_);
  made->setObjectName(command.name);
  made->setShortcuts(QKeySequence::listFromString(command.shortcut));
  made->setCheckable(bool(command.checked));
  // A key that is held would flick a switch on and off.
  made->setAutoRepeat(!command.checked);
  QString tip = command.name.toHtmlEscaped();
  if (!made->shortcut().isEmpty()) {
    tip += "&nbsp;&nbsp;<font color='#ff9e4a'>" +
           made->shortcut().toString(QKeySequence::NativeText).toHtmlEscaped() + "</font>";
  }
  if (!command.help.isEmpty()) {
    tip += "<br><font color='#979ca5'>" + command.help.toHtmlEscaped() + "</font>";
  }
  made->setToolTip("<p style='white-space: pre'>" + tip + "</p>");
  window_.addAction(made);

  QObject::connect(made, &QAction::triggered, [this, run = command.run] { act(run); });
  watch([made, command = std::move(command)] {
    if (command.checked) made->setChecked(command.checked());
    if (command.enabled) made->setEnabled(command.enabled());
  });
  return made;
}

void Shell::say(const QString& message, bool is_error) {
  const QWidget& area = *toast_->parentWidget();
  // Errors start in lower case, or with a file's name, which must stay as it is.
  const bool names_file = message.section(' ', 0, 0).contains('.');
  toast_->setText(names_file ? message : message.left(1).toUpper() + message.mid(1));
  toast_->setProperty("error", is_error);
  toast_->style()->polish(toast_);
  toast_->setWordWrap(false);
  const int width = std::min(toast_->sizeHint().width(), 560);
  toast_->setWordWrap(true);
  toast_->resize(width, toast_->heightForWidth(width));
  toast_->move((area.width() - message_inset - width) / 2, area.height() - toast_->height() - 72);
  toast_->raise();
  toast_->show();
  toast_timer_.start(2500 + 50 * static_cast<int>(message.size()));
}

}  // namespace moulage::studio
