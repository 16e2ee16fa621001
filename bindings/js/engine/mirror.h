#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "bridge.h"

namespace moulage::js {

/// Which rows of one of JavaScript's arrays for drawing are out of date.
class StaleRows {
 public:
  void resize(size_t rows) {
    words_.resize((rows + 64 * run - 1) / (64 * run));
    rows_ = rows;
  }

  void mark(std::span<const uint32_t> rows) {
    uint64_t* words = words_.data();
    for (const uint32_t row : rows) words[row / run / 64] |= uint64_t{1} << row / run % 64;
    any_ = true;
  }

  /// Gives the start and count of each range, in numbers, of which a row has `width`.
  void give(uint32_t width) {
    ranges_.clear();
    uint32_t end = no_index;
    const std::span<uint64_t> words(words_.data(), any_ ? words_.size() : 0);
    for (uint32_t word = 0; word < words.size(); ++word) {
      if (words[word] == 0) continue;
      for (uint64_t bits = std::exchange(words[word], 0); bits != 0; bits &= bits - 1) {
        const uint32_t first = (64 * word + std::countr_zero(bits)) * run;
        if (first != end) {
          ranges_.push_back(first * width);
          ranges_.push_back(0);
        }
        end = std::min<size_t>(first + run, rows_);
        ranges_.back() += (end - first) * width;
      }
    }
    any_ = false;
    js::give(ranges_);
  }

 private:
  static constexpr uint32_t run = 32;  ///< Rows that are stale or current together

  std::vector<uint64_t> words_;  ///< A bit for each run
  std::vector<uint32_t> ranges_;
  size_t rows_ = 0;
  bool any_ = false;
};

/// What one of those arrays should hold. A row is one or more numbers of four bytes.
template <class Row>
class Mirror {
 public:
  [[nodiscard]] size_t size() const { return rows_.size(); }

  /// Grows to that many rows. New ones are zero.
  void reserve(size_t count) {
    if (count <= rows_.size()) return;
    rows_.reserve(count);
    stale_.resize(count);
    rows_.resize(count, Row(0));
  }

  void set(uint32_t index, const Row& row) {
    if (rows_[index] != row) stale_.mark({&index, 1});
    rows_[index] = row;
  }

  /// Gives the rows, then the ranges that have changed.
  void give() {
    js::give(rows_);
    stale_.give(sizeof(Row) / 4);
  }

 private:
  std::vector<Row> rows_;
  StaleRows stale_;
};

}  // namespace moulage::js
