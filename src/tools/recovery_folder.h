#pragma once

#include <filesystem>
#include <optional>

namespace moulage::tools {

/// Where editors keep what they need to recover: under $XDG_STATE_HOME, or ~/.local/state.
[[nodiscard]] std::filesystem::path recovery_root();

/// One editor's journal and checkpoints. The system frees its lock however the process ends, so a
/// folder that can be locked has been abandoned.
class RecoveryFolder {
 public:
  /// A new one, which only this user can read.
  [[nodiscard]] static RecoveryFolder create(const std::filesystem::path& root);
  /// An existing one, unless another editor holds it.
  [[nodiscard]] static std::optional<RecoveryFolder> claim(const std::filesystem::path& path);

  RecoveryFolder(RecoveryFolder&& other) noexcept;
  RecoveryFolder& operator=(RecoveryFolder&& other) noexcept;
  ~RecoveryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path journal() const { return path_ / "journal.jsonl"; }
  [[nodiscard]] std::filesystem::path checkpoint(size_t state) const;

  /// Adds all of `lines` to the journal, or throws an Error and adds none.
  void append(std::string_view lines) const;
  /// Waits until the journal is on the disk.
  void sync() const;
  void remove() const;

 private:
  RecoveryFolder(std::filesystem::path path, int journal)
      : path_(std::move(path)), journal_(journal) {}

  std::filesystem::path path_;
  int journal_;  ///< Open for appending, and locked
};

}  // namespace moulage::tools
