#include "moulage/core/context.h"

#include <algorithm>

#include "moulage/core/error.h"

#if defined(__SANITIZE_THREAD__)
#include <future>
#include <vector>
#elif !defined(__EMSCRIPTEN__)
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>
#endif

namespace moulage {

#if defined(__EMSCRIPTEN__)

struct Context::Pool {
  static int cores() { return 1; }
  explicit Pool(int /*threads*/) {}
  void run(size_t count, FunctionRef<void(size_t)> body) {
    for (size_t i = 0; i < count; ++i) body(i);
  }
};

#elif defined(__SANITIZE_THREAD__)

// The thread sanitizer cannot see inside TBB's library, and takes its hand-overs for races. Plain
// threads that take turns at the chunks show it every race of ours, and no other.
struct Context::Pool {
  static int cores() { return 2; }
  explicit Pool(int count) : threads(count) {}

  void run(size_t count, FunctionRef<void(size_t)> body) const {
    std::vector<std::future<void> > shares;
    for (size_t first = 0; first < std::min(threads, count); ++first) {
      shares.push_back(std::async(std::launch::async, [=, this] {
        for (size_t i = first; i < count; i += threads) body(i);
      }));
    }
    for (std::future<void>& share : shares) share.get();
  }

  size_t threads;
};

#else

struct Context::Pool {
  static int cores() { return tbb::info::default_concurrency(); }

  explicit Pool(int threads) : arena(threads) {
    if (threads > cores()) {
      beyond_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  void run(size_t count, FunctionRef<void(size_t)> body) {
    arena.execute([&] { tbb::parallel_for(size_t{0}, count, body); });
  }

  std::optional<tbb::global_control> beyond_cores;
  tbb::task_arena arena;
};

#endif

Context::Context(ContextOptions options) : options_(std::move(options)) {
  if (options_.threads <= 0) options_.threads = Pool::cores();
  if (options_.threads > 1) pool_ = std::make_shared<Pool>(options_.threads);
}

Context Context::part(std::string name, double begin, double end) const {
  Context result = *this;
  if (options_.on_progress) {
    result.options_.on_progress = [=, report = options_.on_progress, name = std::move(name)](
                                      std::string_view task, double fraction) {
      const char* colon = name.empty() || task.empty() ? "" : ": ";
      report(name + colon + std::string(task), begin + fraction * (end - begin));
    };
  }
  return result;
}

void Context::check_cancelled() const {
  if (options_.cancel && options_.cancel->load(std::memory_order_relaxed)) throw Cancelled();
}

void Context::progress(std::string_view task, double fraction) const {
  if (options_.on_progress) options_.on_progress(task, fraction);
  check_cancelled();
}

void Context::warn(std::string_view message) const {
  if (options_.on_warning) options_.on_warning(message);
}

void Context::parallel_for(size_t count, size_t grain,
                           FunctionRef<void(size_t, size_t)> body) const {
  grain = std::max<size_t>(grain, 1);
  const size_t chunks = (count + grain - 1) / grain;
  const auto run_chunk = [&](size_t chunk) {
    check_cancelled();
    body(chunk * grain, std::min(count, (chunk + 1) * grain));
  };
  if (pool_ && chunks > 1) {
    pool_->run(chunks, run_chunk);
  } else {
    for (size_t chunk = 0; chunk < chunks; ++chunk) run_chunk(chunk);
  }
}

}  // namespace moulage
