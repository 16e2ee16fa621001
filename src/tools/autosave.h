#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "moulage/tools/document.h"
#include "moulage/tools/journal.h"
#include "moulage/tools/recovery_folder.h"

namespace moulage::tools {

/// Keeps on disk what recover() needs after a crash. Each finished step goes to the journal at
/// once, and a thread of low priority saves checkpoints, so that few steps ever need running again.
class Autosave {
 public:
  explicit Autosave(std::filesystem::path root = recovery_root(),
                    std::chrono::seconds interval = std::chrono::seconds(20))
      : root_(std::move(root)), interval_(interval) {}
  /// Leaves its files only if there is unsaved work.
  ~Autosave();

  /// Call it after anything that may have changed the document, or replaced it. It throws an Error
  /// when recovery data stops being written, once, and catches up when it can.
  void follow(const Document& document, const std::string& title, const std::string& project);
  /// Returns once every checkpoint that is due has been written.
  void wait();

 private:
  struct Checkpoint {
    size_t state = 0;
    Scene scene;
    bool lasting = false;     ///< It follows a step that read a file, which may since have changed
    std::set<size_t> in_use;  ///< The states that undo and redo can still reach
  };

  void record(const Document& document, const journal::Status& status);
  void work(const std::stop_token& stop);
  void save(const Checkpoint& checkpoint);

  std::filesystem::path root_;
  std::chrono::seconds interval_;
  std::optional<RecoveryFolder> folder_;
  journal::Status status_;
  std::set<size_t> recorded_;
  size_t checkpointed_ = 0;
  std::chrono::steady_clock::time_point checkpoint_time_ = std::chrono::steady_clock::now();
  bool wants_lasting_ = false;
  bool failing_ = false;

  std::map<size_t, bool> on_disk_;  ///< Whether each checkpoint lasts; the worker's own
  std::atomic<bool> cancel_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Checkpoint> due_;
  bool needs_sync_ = false;
  std::jthread worker_;
};

}  // namespace moulage::tools
