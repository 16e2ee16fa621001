#pragma once

#include <functional>

#include "moulage/ops/batch/plan.h"

namespace moulage::ops::batch {

/// The one argument with which a program is asked to call serve().
inline constexpr std::string_view worker_argument = "--batch-worker";
/// The status with which a worker leaves when it has run out of memory.
inline constexpr int out_of_memory_status = 3;

struct WorkerOptions {
  std::filesystem::path program;  ///< It answers worker_argument
  int most = 0;                   ///< Files at a time; 0: one for each thread
  std::function<void(const Outcome&)> on_outcome;
};

/// Does the jobs that are waiting, in worker processes that share out the context's threads. A job
/// whose worker crashes or runs out of memory is tried once more at the end, alone, and then fails.
void run_jobs(Plan& plan, const WorkerOptions& options, const Context& context);

/// The whole life of a worker, which takes jobs from its standard input. Returns its exit status.
[[nodiscard]] int serve();

}  // namespace moulage::ops::batch
