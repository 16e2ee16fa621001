#pragma once

#include <memory>
#include <span>
#include <vector>

#include "moulage/core/buffer.h"

namespace moulage::gltf {

/// A run of bytes that keeps its storage alive: part of a file, or one of a mesh's own arrays.
class Chunk {
 public:
  Chunk() = default;

  template <class T>
  Chunk(const Buffer<T>& buffer)
      : owner_(std::make_shared<const Buffer<T>>(buffer)),
        bytes_(reinterpret_cast<const unsigned char*>(buffer.data()), buffer.size() * sizeof(T)) {}

  template <class T>
  Chunk(std::vector<T> values) : Chunk(Buffer<T>(std::move(values))) {}

  [[nodiscard]] std::span<const unsigned char> span() const { return bytes_; }
  [[nodiscard]] const unsigned char* data() const { return bytes_.data(); }
  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] bool empty() const { return bytes_.empty(); }

  [[nodiscard]] Chunk part(size_t offset, size_t size) const {
    Chunk result = *this;
    result.bytes_ = bytes_.subspan(offset, size);
    return result;
  }

 private:
  std::shared_ptr<const void> owner_;
  std::span<const unsigned char> bytes_;
};

/// glTF aligns everything to four bytes.
[[nodiscard]] constexpr size_t padded(size_t size) { return (size + 3) / 4 * 4; }

}  // namespace moulage::gltf
