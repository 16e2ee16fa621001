#include "moulage/cloth/neighbours.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "moulage/cloth/spatial_hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/neighbours.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// A set of small numbers that takes eight at a time without a branch, and gives them back sorted.
class BitSet {
 public:
  explicit BitSet(size_t limit) : words_(limit / 32 + 1), used_(words_.size() + 1) {}

  /// Adds first + k for each bit k of the byte. A word's upper half takes what runs past its 32.
  HWY_INLINE void add(uint32_t first, uint64_t byte) {
    uint64_t& word = words_[first / 32];
    used_[count_] = first / 32;
    count_ += static_cast<uint32_t>(word == 0) & static_cast<uint32_t>(byte != 0);
    word |= byte << (first % 32);
  }

  /// Empties the set into `values`, in rising order, each less `zero`, which is itself left out.
  void drain(int32_t zero, std::vector<int32_t>& values) {
    values.clear();
    std::sort(used_.begin(), used_.begin() + count_);
    for (uint32_t k = 0; k < count_; ++k) {
      uint64_t word = std::exchange(words_[used_[k]], 0);
      if (k + 1 < count_ && used_[k + 1] == used_[k] + 1) {
        words_[used_[k + 1]] |= word >> 32;
        word &= 0xffffffff;
      }
      for (; word != 0; word &= word - 1) {
        const auto value = static_cast<int32_t>(32 * used_[k]) + std::countr_zero(word);
        if (value != zero) values.push_back(value - zero);
      }
    }
    count_ = 0;
  }

 private:
  std::vector<uint64_t> words_;
  std::vector<uint32_t> used_;
  uint32_t count_ = 0;
};

void find_offsets(const Points& points, const SpatialHash& hash, double reach, PointRange range,
                  std::vector<std::vector<int32_t>>& offsets) {
  using Cell = SpatialHash::Cell;
  const Real reach_squared = all(reach * reach);
  BitSet found(points.count);
  for (ptrdiff_t first = range.begin; first < range.end; first += block_size) {
    // Last point first: bit k of a match with point j then means the offset j + k − last.
    const ptrdiff_t last = first + block_size - 1;
    Real3 block[vectors];
    for (ptrdiff_t v = 0; v < vectors; ++v) {
      const Real3 part = reading(points)[last + 1 - (v + 1) * lanes];
      block[v] = {Reverse(tag, part.x), Reverse(tag, part.y), Reverse(tag, part.z)};
    }
    const auto match = [&](const SpatialHash::Entry& entry) HWY_ATTR {
      uint64_t byte = 0;
      for (ptrdiff_t v = 0; v < vectors; ++v) {
        const Real3 away = block[v] - all(entry.position);
        byte |= BitsFromMask(tag, Le(dot(away, away), reach_squared)) << (v * lanes);
      }
      found.add(entry.index, byte);
    };

    // The block's points share one box of cells, unless it would be large, as at the end of a row.
    const ptrdiff_t end = std::min(last + 1, static_cast<ptrdiff_t>(points.count));
    for (ptrdiff_t i = first; i < end;) {
      Cell low = hash.cell(points[i]), high = low;
      for (++i; i < end; ++i) {
        const Cell cell = hash.cell(points[i]), size = max(high, cell) - min(low, cell);
        if (size.x + size.y + size.z > 8) break;
        low = min(low, cell);
        high = max(high, cell);
      }
      for (int64_t z = low.z - 1; z <= high.z + 1; ++z) {
        for (int64_t y = low.y - 1; y <= high.y + 1; ++y) {
          for (const auto run : hash.row({low.x - 1, y, z}, high.x + 1)) {
            for (const SpatialHash::Entry& entry : run) match(entry);
          }
        }
      }
    }
    found.drain(static_cast<int32_t>(last), offsets[first / block_size]);
  }
}

Box box_of_moves(const Points& from, const Points& to, PointRange range) {
  const auto before = reading(from), after = reading(to);
  const ptrdiff_t end = std::min(range.end, static_cast<ptrdiff_t>(to.count));
  Real3 low = all(Vec3(infinity)), high = all(Vec3(-infinity));
  ptrdiff_t i = range.begin;
  for (; i + lanes <= end; i += lanes) {
    const Real3 move = after[i] - before[i];
    low = min(low, move);
    high = max(high, move);
  }
  Box box{{ReduceMin(tag, low.x), ReduceMin(tag, low.y), ReduceMin(tag, low.z)},
          {ReduceMax(tag, high.x), ReduceMax(tag, high.y), ReduceMax(tag, high.z)}};
  for (; i < end; ++i) box.add(to[i] - from[i]);
  return box;
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(box_of_moves);
HWY_EXPORT(find_offsets);

void Neighbours::update(const Points& points, const Context& context) {
  if (searched_.count != points.count || is_stale(points, context)) search(points, context);
}

bool Neighbours::is_stale(const Points& points, const Context& context) {
  drift_.resize(points.count / points_per_task + 1);
  for_each_range(points.count, context, [&](PointRange range) {
    drift_[range.begin / points_per_task] =
        HWY_DYNAMIC_DISPATCH(box_of_moves)(searched_, points, range);
  });
  // No two points have closed in by more than the box's diagonal. A cloth that falls as one has
  // not.
  Box moves;
  for (const Box& box : drift_) moves.add(box);
  return length(moves.size()) > skin_;
}

void Neighbours::search(const Points& points, const Context& context) {
  const double reach = distance_ + skin_;
  const SpatialHash hash(points, reach);
  searched_.count = 0;  // In case the search is cancelled
  offsets_.resize(whole_blocks(points.count) / block_size);
  for_each_range(points.count, context, [&](PointRange range) {
    HWY_DYNAMIC_DISPATCH(find_offsets)(points, hash, reach, range, offsets_);
  });
  searched_ = points;
}

}  // namespace moulage::cloth
#endif
