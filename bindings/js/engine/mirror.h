#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "bridge.h"

namespace moulage::js {

/// What one of JavaScript's arrays for drawing should hold, and where it does not yet. A row is one
/// or more numbers of four bytes.
template <class Row>
class Mirror {
 public:
  static constexpr uint32_t run = 32;  ///< Rows that are stale or current together

  [[nodiscard]] size_t size() const { return rows_.size(); }

  /// Grows to that many rows. New ones are zero.
  void reserve(size_t count) {
    if (count <= rows_.size()) return;
    stale_.resize((count + 64 * run - 1) / (64 * run));
    rows_.reserve(count);
    rows_.resize(count, Row(0));
  }

  void set(uint32_t index, const Row& row) {
    stale_[index / run / 64] |= uint64_t{rows_[index] != row} << index / run % 64;
    rows_[index] = row;
  }

  /// For loops that cannot afford set(), and that mark() a row in each run that they write.
  [[nodiscard]] Row* rows() { return rows_.data(); }
  void mark(uint32_t index) { stale_[index / run / 64] |= uint64_t{1} << index / run % 64; }

  /// Gives the rows, then the start and count, in numbers, of each range that has changed.
  void give() {
    constexpr uint32_t width = sizeof(Row) / 4;
    ranges_.clear();
    uint32_t end = no_index;
    for (uint32_t word = 0; word < stale_.size(); ++word) {
      for (uint64_t bits = std::exchange(stale_[word], 0); bits != 0; bits &= bits - 1) {
        const uint32_t first = (64 * word + std::countr_zero(bits)) * run;
        if (first != end) ranges_.insert(ranges_.end(), {first * width, 0});
        end = std::min<size_t>(first + run, rows_.size());
        ranges_.back() += (end - first) * width;
      }
    }
    js::give(rows_);
    js::give(ranges_);
  }

 private:
  std::vector<Row> rows_;
  std::vector<uint64_t> stale_;  ///< A bit for each run
  std::vector<uint32_t> ranges_;
};

}  // namespace moulage::js
