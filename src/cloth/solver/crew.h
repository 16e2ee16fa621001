#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <vector>

#include "moulage/core/context.h"

namespace moulage::cloth {

/// A Context's threads, kept awake for thousands of loops of a few microseconds each. A loop starts
/// in a fraction of the time that Context::parallel_for needs, and a thread gets the same tasks in
/// each, so their data stays in its cache. Threads that come late, or never, are not waited for.
class Crew {
 public:
  /// Calls lead(crew) once, with up to `most` threads at its service.
  static void gather(const Context& context, size_t most, FunctionRef<void(Crew&)> lead);

  /// Calls task(i) for each i in [0, count). Only the leader may call it.
  void run(size_t count, FunctionRef<void(size_t)> task);

 private:
  /// One thread's tasks: the first in the low half, and the end in the high half.
  struct alignas(64) Share {
    std::atomic<uint64_t> range{0};
  };

  explicit Crew(size_t threads) : shares_(threads) {}
  /// Does the thread's own tasks from the front, then others' from the back. False: there was none.
  bool work(size_t thread);

  std::vector<Share> shares_;
  const FunctionRef<void(size_t)>* task_ = nullptr;
  std::chrono::steady_clock::time_point alone_until_;
  std::exception_ptr failure_;
  std::atomic<bool> failed_{false};
  std::atomic<bool> dismissed_{false};
  alignas(64) std::atomic<size_t> unfinished_{0};
};

}  // namespace moulage::cloth
