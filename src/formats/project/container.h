#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/formats/common/mapped_file.h"

/// The bytes of a project file: a header, a manifest, then arrays, all in checksummed pieces.
namespace moulage::project {

/// Raise it whenever an older release would lose or misread part of a new file.
inline constexpr uint32_t format_version = 1;

/// No piece is stored in less than this fraction of its size, so a small file cannot claim much
/// memory.
inline constexpr size_t max_expansion = 256;
inline constexpr size_t max_stride = 256;

/// The bytes of an array, in rows of `stride` whose like bytes are compressed together.
template <class Byte>
struct Rows {
  std::span<Byte> bytes;
  size_t stride = 1;
};

void write_container(const std::filesystem::path& path, std::string_view manifest,
                     std::span<const Rows<const unsigned char>> arrays, const Context& context);

class ContainerReader {
 public:
  /// Checks the header and reads the manifest.
  ContainerReader(const formats::MappedFile& file, const Context& context);

  [[nodiscard]] const std::string& manifest() const { return manifest_; }
  /// Throws an Error unless the rest of the file can hold that many bytes, beyond earlier claims.
  void claim(size_t bytes);
  /// Fills the arrays, which must be all that the file has left.
  void read_arrays(std::span<const Rows<unsigned char>> arrays, const Context& context);

 private:
  void read(std::span<const Rows<unsigned char>> arrays, const Context& context);

  const formats::MappedFile& file_;
  std::string_view rest_;
  size_t allowance_;
  uint32_t pieces_read_ = 0;
  std::string manifest_;
};

}  // namespace moulage::project
