#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "moulage/core/context.h"

namespace moulage::python {

namespace nb = nanobind;

/// Runs the engine on Python's behalf: without the GIL, one piece of work at a time, and so that
/// Ctrl-C stops it.
class Runner {
 public:
  /// Notes which thread is Python's main one, and how its SIGINT is handled.
  static void set_up();

  explicit Runner(int threads);

  /// Call it with the GIL. `work` must not touch a Python object. `progress` is None, or is called
  /// with a task and a fraction. What it or a signal's handler raises stops the work and comes out
  /// of here. Warnings are issued at the end.
  void run(nb::handle progress, FunctionRef<void(const Context&)> work);
  void run(FunctionRef<void(const Context&)> work) { run(nb::none(), work); }

  /// Stops the work in hand, from any thread.
  void cancel() { cancelled_ = true; }
  [[nodiscard]] int threads() const { return context_.threads(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Call {
    nb::handle progress;
    bool hears_signals = false;
    Clock::time_point next_visit;
    std::vector<std::string> warnings;
    std::exception_ptr raised;  ///< By Python, during a visit
  };

  void visit_python(std::string_view task, double fraction);

  std::atomic<bool> cancelled_ = false;
  Context context_;
  std::mutex mutex_;
  std::atomic<std::thread::id> owner_;
  Call* call_ = nullptr;
};

}  // namespace moulage::python
