#include "moulage/tools/autosave.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/project/project.h"

namespace moulage::tools {

Autosave::~Autosave() {
  cancel_ = true;
  worker_ = {};
  if (folder_ && !status_.modified) folder_->remove();
}

void Autosave::follow(const Document& document, const std::string& title,
                      const std::string& project) {
  const journal::Status status{document.serial(), document.modified(), title, project};
  if (status == status_ || (!folder_ && status.state == 0)) return;
  try {
    record(document, status);
    failing_ = false;
  } catch (const Error& error) {
    if (std::exchange(failing_, true)) return;
    fail("work cannot be recovered after a crash, so save often: {}", error.what());
  }
}

void Autosave::record(const Document& document, const journal::Status& status) {
  const std::span<const Document::Entry> done(document.journal().data(), document.position());
  size_t first = done.size();
  while (first > 0 && !recorded_.contains(done[first - 1].serial)) --first;

  std::string lines = recorded_.empty() ? journal::first_line() : "";
  for (size_t i = first; i < done.size(); ++i) {
    lines += journal::step_line(i > 0 ? done[i - 1].serial : 0, done[i].serial, done[i].step);
    wants_lasting_ = wants_lasting_ || done[i].reads_a_model;
  }
  if (!folder_) {
    folder_ = RecoveryFolder::create(root_);
    worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }
  const std::scoped_lock lock(mutex_);
  folder_->append(lines + journal::status_line(status));
  status_ = status;
  for (const Document::Entry& entry : done.subspan(first)) recorded_.insert(entry.serial);
  needs_sync_ = true;
  changed_.notify_all();

  const auto now = std::chrono::steady_clock::now();
  const bool went_behind =
      checkpointed_ != 0 &&
      !std::ranges::binary_search(done, checkpointed_, {}, &Document::Entry::serial);
  const bool is_due = wants_lasting_ || went_behind || now - checkpoint_time_ >= interval_;
  if (!is_due || status.state == checkpointed_ || status.state == 0) return;
  // The first in line may be being written.
  if (due_.size() > 1 && !due_.back().lasting) due_.pop_back();
  due_.push_back({status.state, document.settled_scene(), std::exchange(wants_lasting_, false)});
  for (const Document::Entry& entry : document.journal()) due_.back().in_use.insert(entry.serial);
  checkpointed_ = status.state;
  checkpoint_time_ = now;
}

void Autosave::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return due_.empty(); });
}

void Autosave::work(const std::stop_token& stop) {
  setpriority(PRIO_PROCESS, gettid(), 10);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return needs_sync_ || !due_.empty(); }) && !cancel_) {
    needs_sync_ = false;
    const Checkpoint* next = due_.empty() ? nullptr : &due_.front();
    lock.unlock();
    folder_->sync();
    if (next) save(*next);
    lock.lock();
    if (next) due_.pop_front();
    changed_.notify_all();
  }
}

void Autosave::save(const Checkpoint& checkpoint) {
  try {
    write_project({checkpoint.scene}, folder_->checkpoint(checkpoint.state),
                  Context({.threads = 1, .cancel = &cancel_}));
    const std::string line =
        journal::checkpoint_line(checkpoint.state, journal::Numbering::of(checkpoint.scene));
    const std::scoped_lock lock(mutex_);
    folder_->append(line);
  } catch (const std::exception&) {
    return;  // The journal and the older checkpoints still lead to this state.
  }
  folder_->sync();
  on_disk_[checkpoint.state] |= checkpoint.lasting;
  std::erase_if(on_disk_, [&](const auto& entry) {
    const auto [state, lasting] = entry;
    if (state == checkpoint.state || (lasting && checkpoint.in_use.contains(state))) return false;
    std::error_code ignored;
    std::filesystem::remove(folder_->checkpoint(state), ignored);
    return true;
  });
}

}  // namespace moulage::tools
