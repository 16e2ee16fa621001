#include "moulage/render/range_pool.h"

#include <algorithm>

namespace moulage::render {

void RangePool::reserve(size_t rows) {
  if (rows <= capacity_) return;
  const size_t capacity = std::max(rows, capacity_ + capacity_ / 2);
  gl::Buffer larger;
  glBindBuffer(GL_COPY_WRITE_BUFFER, larger);
  glBufferData(GL_COPY_WRITE_BUFFER, GLsizeiptr(capacity * row_bytes_), nullptr, GL_STATIC_DRAW);
  if (capacity_ > 0) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer_);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                        GLsizeiptr(capacity_ * row_bytes_));
  }
  gl::check_errors();
  buffer_ = std::move(larger);
  capacity_ = capacity;
}

void RangePool::fit(Range& range, size_t rows) {
  if (rows <= range.capacity) return;
  // What has grown once will grow again.
  const size_t wanted = range.capacity > 0 ? rows + rows / 4 : rows;
  release(range);
  if (const auto found = free_.lower_bound(rows); found != free_.end()) {
    range = {found->second, found->first};
    free_.erase(found);
    return;
  }
  reserve(used_ + wanted);
  range = {static_cast<uint32_t>(used_), static_cast<uint32_t>(wanted)};
  used_ += wanted;
}

void RangePool::release(Range& range) {
  if (range.capacity > 0) free_.emplace(range.capacity, range.first);
  range = {};
}

size_t RangePool::write(size_t first_row, const void* rows, size_t count) const {
  if (count == 0) return 0;
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_);
  glBufferSubData(GL_COPY_WRITE_BUFFER, GLintptr(first_row * row_bytes_),
                  GLsizeiptr(count * row_bytes_), rows);
  return count * row_bytes_;
}

}  // namespace moulage::render
