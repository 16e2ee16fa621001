#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "moulage/core/function_ref.h"

namespace moulage {

struct ContextOptions {
  int threads = 0;                            ///< 0: one for each core
  const std::atomic<bool>* cancel = nullptr;  ///< Any thread or signal handler may set it
  std::function<void(std::string_view task, double fraction)> on_progress;
  std::function<void(std::string_view message)> on_warning;
};

/// What a piece of work runs in: its threads, who hears of its progress, and whether to stop.
/// Copies share the threads.
class Context {
 public:
  explicit Context(ContextOptions options = {});

  [[nodiscard]] int threads() const { return options_.threads; }

  /// A context for a named part of the work, whose progress fills `begin` to `end` of this one's.
  [[nodiscard]] Context part(std::string name, double begin, double end) const;

  /// Throws Cancelled if the work should stop. Any thread may call it.
  void check_cancelled() const;

  /// Reports that `fraction` of `task` is done, and checks for cancellation. Like warn(), it is
  /// for the thread that started the work, outside parallel loops.
  void progress(std::string_view task, double fraction) const;

  /// Tells the user of something that was skipped, repaired or left out.
  void warn(std::string_view message) const;

  /// Calls body(begin, end) on each chunk [k·grain, (k + 1)·grain) of [0, count). The chunks are
  /// the same at any thread count, so results kept by chunk and joined in order are too.
  /// Cancellation is checked before each chunk, and an exception from `body` reaches the caller.
  void parallel_for(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body) const;

  /// Calls body(i) for each i in [0, count), `grain` of them to a task.
  template <class Body>
  void parallel_each(size_t count, size_t grain, const Body& body) const {
    parallel_for(count, grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) body(i);
    });
  }

 private:
  struct Pool;
  ContextOptions options_;
  std::shared_ptr<Pool> pool_;
};

}  // namespace moulage
