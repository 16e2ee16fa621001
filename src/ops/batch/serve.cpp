#include <sys/prctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>

#include "moulage/core/error.h"
#include "moulage/ops/batch/channel.h"
#include "moulage/ops/batch/task.h"
#include "moulage/ops/batch/workers.h"

namespace moulage::ops::batch {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> dismissed = false;

Outcome carry_out(const Job& job, const Channel& channel) {
  std::vector<std::string> warnings;
  Clock::time_point next_word = Clock::now();
  const Context context({
      .threads = job.threads,
      .cancel = &dismissed,
      .on_progress =
          [&](std::string_view /*task*/, double fraction) {
            if (Clock::now() < next_word) return;
            next_word = Clock::now() + std::chrono::milliseconds(100);
            channel.send(Channel::Kind::Progress, text("{:.0f}", 1000 * fraction));
          },
      .on_warning = [&](std::string_view message) { warnings.emplace_back(message); },
  });
  Outcome outcome;
  try {
    const Task task(job);
    // A cluster sends a job again when it has lost the answer.
    const std::optional<Outcome> finished = task.finished(context);
    outcome = finished ? *finished : task.run(context);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    outcome = Outcome::failure(job.input, error.what());
  }
  outcome.warnings = std::move(warnings);
  return outcome;
}

}  // namespace

int serve() try {
  // Work unwinds and removes its unfinished files, even if the batch itself was killed.
  std::signal(SIGTERM, [](int) { dismissed = true; });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGXFSZ, SIG_IGN);
  // When memory runs out, the system ends a worker before the batch or any other program.
  std::ofstream("/proc/self/oom_score_adj") << 1000;

  const Channel channel(STDIN_FILENO);
  while (const std::optional<Channel::Message> message = channel.receive()) {
    const Outcome outcome = carry_out(Job::decode(message->body), channel);
    if (dismissed) return 1;
    channel.send(Channel::Kind::Outcome, outcome.encode());
  }
  return 0;
} catch (const std::bad_alloc&) {
  return out_of_memory_status;
}

}  // namespace moulage::ops::batch
