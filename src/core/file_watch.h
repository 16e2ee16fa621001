#pragma once

#include <atomic>
#include <filesystem>

namespace moulage {

/// Hears of each file that the engine is about to read or has written, from any thread. That is how
/// a batch learns what an output was made from. It holds for the whole process.
class FileWatch {
 public:
  enum class Access { Read, Written };

  /// The one that hears, if any. It must not change while work runs.
  static inline std::atomic<FileWatch*> current = nullptr;

  static void tell(const std::filesystem::path& path, Access access) {
    if (FileWatch* watch = current; watch && asides == 0) watch->hear(path, access);
  }

  /// While it lives, what this thread reads is no input of the work.
  struct Aside {
    Aside() { ++asides; }
    ~Aside() { --asides; }
  };

  virtual ~FileWatch() = default;

 private:
  virtual void hear(const std::filesystem::path& path, Access access) = 0;

  static inline thread_local int asides = 0;
};

}  // namespace moulage
