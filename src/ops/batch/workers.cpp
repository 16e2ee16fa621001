#include "moulage/ops/batch/workers.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <deque>
#include <list>
#include <thread>

#include "moulage/core/error.h"
#include "moulage/ops/batch/channel.h"

namespace moulage::ops::batch {
namespace {

/// A process that does one job after another.
class Worker {
 public:
  explicit Worker(std::string program) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      fail("cannot start a worker: {}", std::strerror(errno));
    }
    channel.emplace(ends[0]);
    const Channel theirs(ends[1]);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, theirs.descriptor(), STDIN_FILENO);
    // Ctrl-C reaches every process at the terminal, and is the batch's alone to answer.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    std::string argument(worker_argument);
    char* const arguments[] = {program.data(), argument.data(), nullptr};
    const int error = posix_spawn(&id_, program.c_str(), &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) fail("{}: cannot start it as a worker: {}", program, std::strerror(error));
  }

  ~Worker() { end(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Asks it to leave, without waiting.
  void dismiss() const {
    if (id_ != 0 && job) kill(id_, SIGTERM);
    shutdown(channel->descriptor(), SHUT_RDWR);
  }

  /// Waits for it to leave, and returns the status of that. One that is stuck is killed.
  int end() {
    int status = 0;
    if (id_ == 0) return status;
    dismiss();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    while (waitpid(id_, &status, WNOHANG) == 0) {
      if (std::chrono::steady_clock::now() > deadline) kill(id_, SIGKILL);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    id_ = 0;
    return status;
  }

  std::optional<Channel> channel;
  std::optional<size_t> job;  ///< The one in hand
  int threads = 0;            ///< That it has for that job
  double fraction = 0;        ///< Of that job which is done

 private:
  pid_t id_ = 0;
};

std::string cause_of_death(int status) {
  if (!WIFSIGNALED(status)) {
    return WEXITSTATUS(status) == out_of_memory_status
               ? "out of memory"
               : text("its worker left with status {}", WEXITSTATUS(status));
  }
  return WTERMSIG(status) == SIGKILL
             ? "its worker was killed, most likely for want of memory"
             : text("its worker was ended by a signal: {}", strsignal(WTERMSIG(status)));
}

class Foreman {
 public:
  Foreman(Plan& plan, const WorkerOptions& options, const Context& context)
      : plan_(plan), options_(options), context_(context) {}
  ~Foreman() {
    for (const Worker& worker : workers_) worker.dismiss();
  }
  Foreman(const Foreman&) = delete;
  Foreman& operator=(const Foreman&) = delete;

  void run() {
    const std::vector<size_t> waiting = plan_.waiting();
    total_ = waiting.size();
    queue_.assign(waiting.begin(), waiting.end());
    work_through_queue(options_.most > 0 ? options_.most : context_.threads());
    is_last_try_ = true;
    queue_ = std::move(lost_);
    work_through_queue(1);
  }

 private:
  void work_through_queue(size_t most) {
    while (!queue_.empty() || !workers_.empty()) {
      hand_out(most);
      workers_.remove_if([](const Worker& worker) { return !worker.job; });
      if (workers_.empty()) return;
      double done = done_;
      for (const Worker& worker : workers_) done += worker.fraction;
      context_.progress(text("{} of {} files", done_, total_), done / total_);
      listen();
    }
  }

  /// With fewer jobs than threads, each gets several.
  void hand_out(size_t most) {
    size_t busy = 0;
    int spare_threads = context_.threads();
    for (const Worker& worker : workers_) {
      busy += worker.job.has_value();
      spare_threads -= worker.job ? worker.threads : 0;
    }
    for (size_t count = std::min(most - busy, queue_.size()); count > 0; --count) {
      const auto idle = std::ranges::find_if(workers_, [](const Worker& w) { return !w.job; });
      Worker& worker = idle != workers_.end() ? *idle : workers_.emplace_back(options_.program);
      worker.job = queue_.front();
      queue_.pop_front();
      worker.fraction = 0;
      worker.threads = std::max(1, (spare_threads - 1) / static_cast<int>(count) + 1);
      spare_threads -= worker.threads;
      Job job = plan_.jobs[*worker.job];
      job.threads = worker.threads;
      worker.channel->send(Channel::Kind::Job, job.encode());
    }
  }

  void listen() {
    std::vector<pollfd> sockets;
    sockets.reserve(workers_.size());
    for (const Worker& worker : workers_) sockets.push_back({worker.channel->descriptor(), POLLIN});
    constexpr int longest_wait = 50;  // For the sake of cancelling, ms
    poll(sockets.data(), sockets.size(), longest_wait);
    auto worker = workers_.begin();
    for (const pollfd& socket : sockets) {
      worker = socket.revents == 0 || hear(*worker) ? std::next(worker) : workers_.erase(worker);
    }
  }

  /// Returns whether the worker lives.
  bool hear(Worker& worker) {
    const std::optional<Channel::Message> message = worker.channel->receive();
    if (message && message->kind == Channel::Kind::Progress) {
      worker.fraction = std::stoi(message->body) / 1000.0;
      return true;
    }
    const size_t index = *std::exchange(worker.job, std::nullopt);
    if (message) {
      settle(index, Outcome::decode(message->body));
    } else if (is_last_try_) {
      settle(index, Outcome::failure(plan_.jobs[index].input, cause_of_death(worker.end())));
    } else {
      lost_.push_back(index);
    }
    return message.has_value();
  }

  void settle(size_t index, Outcome outcome) {
    ++done_;
    plan_.outcomes[index] = std::move(outcome);
    if (options_.on_outcome) options_.on_outcome(plan_.outcomes[index]);
  }

  Plan& plan_;
  const WorkerOptions& options_;
  const Context& context_;
  std::list<Worker> workers_;
  std::deque<size_t> queue_;
  std::deque<size_t> lost_;  ///< Jobs whose workers died
  bool is_last_try_ = false;
  size_t done_ = 0;
  size_t total_ = 0;
};

}  // namespace

void run_jobs(Plan& plan, const WorkerOptions& options, const Context& context) {
  Foreman(plan, options, context).run();
}

}  // namespace moulage::ops::batch
