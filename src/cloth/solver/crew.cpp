#include "moulage/cloth/solver/crew.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <thread>

namespace moulage::cloth {
namespace {

/// Spins at first, then lets a busy machine's other threads have the core.
void wait_a_little(size_t& waits) {
  if (++waits < 1000) return hwy::Pause();
  std::this_thread::yield();
}

}  // namespace

void Crew::gather(const Context& context, size_t most, FunctionRef<void(Crew&)> lead) {
  Crew crew(std::clamp<size_t>(most, 1, context.threads()));
  std::atomic<size_t> arrivals{0};
  context.parallel_each(crew.shares_.size(), 1, [&](size_t) {
    const size_t thread = arrivals++;
    if (thread > 0) {
      for (size_t waits = 0; !crew.dismissed_; wait_a_little(waits)) {
        if (crew.work(thread)) waits = 0;
      }
      return;
    }
    try {
      lead(crew);
    } catch (...) {
      crew.dismissed_ = true;
      throw;
    }
    crew.dismissed_ = true;
  });
}

void Crew::run(size_t count, FunctionRef<void(size_t)> task) {
  const size_t threads = shares_.size();
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = threads == 1 ? Clock::time_point() : Clock::now();
  if (threads == 1 || count <= 1 || start < alone_until_) {
    for (size_t i = 0; i < count; ++i) task(i);
    return;
  }
  task_ = &task;
  unfinished_.store(count, std::memory_order_relaxed);
  for (size_t thread = threads; thread-- > 0;) {
    const uint64_t begin = count * thread / threads, end = count * (thread + 1) / threads;
    shares_[thread].range.store(begin | end << 32, std::memory_order_release);
  }
  work(0);
  const Clock::time_point done = Clock::now();
  for (size_t waits = 0; unfinished_.load(std::memory_order_acquire) > 0;) wait_a_little(waits);
  // On a busy machine a thread loses its core in mid-task, and to wait for it each time would take
  // far longer than to work alone.
  const Clock::duration waited = Clock::now() - done;
  if (waited > std::chrono::milliseconds(1) + 4 * (done - start)) alone_until_ = done + 20 * waited;
  if (failed_) std::rethrow_exception(failure_);
}

bool Crew::work(size_t thread) {
  size_t done = 0;
  for (size_t i = 0; i < shares_.size(); ++i) {
    std::atomic<uint64_t>& share = shares_[(thread + i) % shares_.size()].range;
    for (uint64_t range = share.load(); static_cast<uint32_t>(range) < range >> 32;) {
      const uint64_t rest = i == 0 ? range + 1 : range - (uint64_t{1} << 32);
      if (!share.compare_exchange_weak(range, rest)) continue;
      try {
        (*task_)(i == 0 ? static_cast<uint32_t>(range) : rest >> 32);
      } catch (...) {
        if (!failed_.exchange(true)) failure_ = std::current_exception();
      }
      ++done;
      range = share.load();
    }
    // An idle thread watches only its own share, or it would take the leader's as they appear.
    if (done == 0 && thread > 0) return false;
  }
  unfinished_.fetch_sub(done, std::memory_order_release);
  return done > 0;
}

}  // namespace moulage::cloth
