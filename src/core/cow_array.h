#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "moulage/core/buffer.h"

namespace moulage {

/// A growing array whose copies share chunks until they are written. It starts as a view of a
/// Buffer, so that making a large mesh editable copies nothing.
template <class T>
class CowArray {
 public:
  CowArray() = default;
  explicit CowArray(const Buffer<T>& values)
      : base_(std::make_shared<Buffer<T>>(values)), size_(values.size()) {
    // Since base_ holds a reference too, these always count as shared, and are never written.
    for (size_t first = 0; first < size_; first += chunk_size) {
      chunks_.emplace_back(base_, const_cast<T*>(values.data()) + first);
    }
  }

  /// 0, 1, 2 and so on, which take no memory until they are written.
  [[nodiscard]] static CowArray counting(size_t size) {
    CowArray array;
    array.chunks_.resize((size + chunk_size - 1) / chunk_size);
    array.size_ = size;
    return array;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T operator[](size_t i) const {
    const T* chunk = chunks_[i / chunk_size].get();
    return chunk ? chunk[i % chunk_size] : static_cast<T>(i);
  }

  /// Replaces each index by the value at it.
  void look_up(std::span<T> indices) const {
    for (T& index : indices) index = (*this)[index];
  }

  void set(size_t i, T value) {
    std::shared_ptr<T[]>& chunk = chunks_[i / chunk_size];
    if (chunk.use_count() != 1) {
      auto copy = std::make_shared<T[]>(chunk_size);
      copy_chunk(i - i % chunk_size, copy.get());
      chunk = std::move(copy);
    }
    chunk[i % chunk_size] = value;
  }

  void push_back(T value) {
    if (size_ % chunk_size == 0) chunks_.push_back(std::make_shared<T[]>(chunk_size));
    set(size_, value);
    ++size_;
  }

  [[nodiscard]] Buffer<T> flat() const {
    std::vector<T> values(size_);
    for (size_t first = 0; first < size_; first += chunk_size) copy_chunk(first, &values[first]);
    return values;
  }

  /// The memory that this array holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const CowArray& other) const {
    size_t bytes = chunks_.size() * sizeof(chunks_[0]);
    for (size_t i = 0; i < chunks_.size(); ++i) {
      if (chunks_[i] && (i >= other.chunks_.size() || chunks_[i] != other.chunks_[i]))
        bytes += chunk_size * sizeof(T);
    }
    return bytes;
  }

 private:
  static constexpr size_t chunk_size = 1024;

  void copy_chunk(size_t first, T* to) const {
    const size_t count = std::min(chunk_size, size_ - first);
    if (const T* chunk = chunks_[first / chunk_size].get()) {
      std::copy_n(chunk, count, to);
    } else {
      std::iota(to, to + count, static_cast<T>(first));
    }
  }

  std::shared_ptr<Buffer<T>> base_;
  std::vector<std::shared_ptr<T[]>> chunks_;  ///< Null where each value is its own index
  size_t size_ = 0;
};

}  // namespace moulage
