#include "terminal.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <sstream>

#include "moulage/core/error.h"

namespace moulage::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> interrupting_signal = SIGINT;

void on_signal(int number) {
  interrupting_signal = number;
  interrupted = true;
}

}  // namespace

class Terminal::Bar {
 public:
  void update(std::string_view task, double fraction) {
    if (!is_terminal_ || Clock::now() < next_draw_) return;
    next_draw_ = Clock::now() + std::chrono::milliseconds(80);

    namespace option = indicators::option;
    std::ostringstream line;
    indicators::ProgressBar bar{option::BarWidth{24},
                                option::Start{""},
                                option::End{""},
                                option::Fill{"█"},
                                option::Lead{"█"},
                                option::Remainder{"░"},
                                option::ShowPercentage{true},
                                option::Stream{line}};
    bar.set_progress(static_cast<size_t>(std::clamp(100 * fraction, 0.0, 99.0)));
    const std::string drawn = line.str();
    // Wrapping is off while the line is written, so that a narrow window does not scroll.
    std::cerr << "\r\x1b[?7l" << drawn.substr(0, drawn.find('%') + 1) << "  " << printable(task)
              << "\x1b[K\x1b[?7h" << std::flush;
    is_drawn_ = true;
  }

  void clear() {
    if (std::exchange(is_drawn_, false)) std::cerr << "\r\x1b[K" << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_drawn_ = false;
  /// Quick work shows no bar at all.
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(250);
};

Terminal::Terminal() : bar_(std::make_unique<Bar>()) {
  // The first signal lets the work unwind and remove its unfinished files. A second one kills.
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  // A file past the size limit is then a failed write, which is reported and cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
}

Terminal::~Terminal() { bar_->clear(); }

Context Terminal::context(int threads) {
  return Context({
      .threads = threads,
      .cancel = &interrupted,
      .on_progress = [this](std::string_view task, double done) { bar_->update(task, done); },
      .on_warning = [this](std::string_view message) { say(text("warning: {}", message)); },
  });
}

void Terminal::say(std::string_view line) {
  bar_->clear();
  std::cerr << printable(line) << '\n';
}

void Terminal::print(std::string_view results) {
  bar_->clear();
  if (!(std::cout << results << std::flush))
    fail("cannot write to stdout: {}", std::strerror(errno));
}

void Terminal::die_of_interrupt() {
  say("moulage: interrupted");
  std::signal(interrupting_signal, SIG_DFL);
  std::raise(interrupting_signal);
  std::_Exit(1);
}

std::string printable(std::string_view line) {
  std::string result;
  for (const char c : line) {
    const bool is_control = (c >= 0 && c < ' ' && c != '\n' && c != '\t') || c == '\x7f';
    result += is_control ? text("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
}

}  // namespace moulage::cli
