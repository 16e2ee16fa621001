#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "moulage/core/buffer.h"

namespace moulage {

using Bytes = Buffer<unsigned char>;

[[nodiscard]] inline std::string_view as_text(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The whole file. Errors name the path and the system's reason.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path);

/// Such as ".glb" for "Hero.GLB".
[[nodiscard]] std::string lowercase_extension(const std::filesystem::path& path);

/// A file that appears whole or not at all: it is written beside its destination, and commit()
/// renames it into place. Missing folders are created.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Unbuffered, so give it large pieces.
  void write(std::string_view bytes);
  void write(std::span<const unsigned char> bytes) { write(as_text(bytes)); }

  /// Whether to wait until the file and its name are on the disk, and so outlast a power cut.
  enum class Durable : bool { No, Yes };
  void commit(Durable durable = Durable::No);

 private:
  [[noreturn]] void fail_to_write() const;

  std::filesystem::path path_;
  std::filesystem::path destination_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// Writes one OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace moulage
