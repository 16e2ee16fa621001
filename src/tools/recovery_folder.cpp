#include "moulage/tools/recovery_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "moulage/core/error.h"

namespace moulage::tools {

namespace fs = std::filesystem;

fs::path recovery_root() {
  const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
  return (state && *state ? fs::path(state) : fs::path(home ? home : ".") / ".local/state") /
         "moulage";
}

RecoveryFolder RecoveryFolder::create(const fs::path& root) {
  std::error_code ignored;
  fs::create_directories(root, ignored);
  std::string path = root / "sitting-XXXXXX";
  // The journal gets its name only once it is locked, so nobody takes it for abandoned.
  const bool made = mkdtemp(path.data());
  const std::string draft = path + "/new";
  RecoveryFolder folder(
      path, made ? open(draft.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1);
  if (folder.journal_ < 0 || flock(folder.journal_, LOCK_EX) != 0 ||
      std::rename(draft.c_str(), folder.journal().c_str()) != 0) {
    fail("{}: cannot write there: {}", root.string(), std::strerror(errno));
  }
  return folder;
}

std::optional<RecoveryFolder> RecoveryFolder::claim(const fs::path& path) {
  RecoveryFolder folder(path, -1);
  folder.journal_ = open(folder.journal().c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (folder.journal_ < 0 || flock(folder.journal_, LOCK_EX | LOCK_NB) != 0) return {};
  return folder;
}

RecoveryFolder::RecoveryFolder(RecoveryFolder&& other) noexcept
    : path_(std::move(other.path_)), journal_(std::exchange(other.journal_, -1)) {}

RecoveryFolder& RecoveryFolder::operator=(RecoveryFolder&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(journal_, other.journal_);
  return *this;
}

RecoveryFolder::~RecoveryFolder() {
  if (journal_ >= 0) close(journal_);
}

fs::path RecoveryFolder::checkpoint(size_t state) const {
  return path_ / text("{}.moulage", state);
}

void RecoveryFolder::append(std::string_view lines) const {
  const off_t before = lseek(journal_, 0, SEEK_END);
  while (!lines.empty()) {
    const ssize_t written = write(journal_, lines.data(), lines.size());
    if (written >= 0) {
      lines.remove_prefix(written);
    } else if (const int reason = errno; reason != EINTR) {
      // Half a line would hide all that follow it.
      const bool undone = ftruncate(journal_, before) == 0;
      fail("{}: cannot write it: {}", journal().string(), std::strerror(undone ? reason : errno));
    }
  }
}

void RecoveryFolder::sync() const { fdatasync(journal_); }

void RecoveryFolder::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace moulage::tools
