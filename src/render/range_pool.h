#pragma once

#include <cstdint>
#include <map>

#include "moulage/render/gl.h"

namespace moulage::render {

/// A growing GPU buffer that lends out ranges of rows. Ranges that are first filled one after
/// another lie end to end, so that one call can draw them all.
class RangePool {
 public:
  struct Range {
    uint32_t first = 0;
    uint32_t capacity = 0;
  };

  explicit RangePool(size_t row_bytes) : row_bytes_(row_bytes) {}

  /// Growing replaces the buffer, and keeps what is in it.
  [[nodiscard]] GLuint buffer() const { return buffer_; }
  void reserve(size_t rows);

  /// Gives `range` room for that many rows. If it has to move, what it held is lost.
  void fit(Range& range, size_t rows);
  void release(Range& range);
  /// Returns the bytes written.
  size_t write(size_t first_row, const void* rows, size_t count) const;

 private:
  gl::Buffer buffer_;
  size_t row_bytes_;
  size_t capacity_ = 0;
  size_t used_ = 0;
  std::multimap<uint32_t, uint32_t> free_;  ///< First rows, by capacity
};

}  // namespace moulage::render
