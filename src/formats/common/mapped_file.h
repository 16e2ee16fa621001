#pragma once

#include <filesystem>
#include <string_view>

namespace moulage::formats {

/// A file's bytes, read as they are touched. A text file is several times the size of its mesh,
/// so readers release each piece once it is parsed, and never hold the whole.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return {data_, size_}; }
  /// Gives back the memory of a part of bytes(), which can still be read afterwards.
  void release(std::string_view piece) const;

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace moulage::formats
