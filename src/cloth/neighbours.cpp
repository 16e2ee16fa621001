#include "moulage/cloth/neighbours.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "moulage/core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/neighbours.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

Box box_of_moves(const Points& from, const Points& to, PointRange range) {
  const auto before = reading(from), after = reading(to);
  const ptrdiff_t end = std::min(range.end, static_cast<ptrdiff_t>(to.count));
  Real3 low = all(Vec3(infinity)), high = all(Vec3(-infinity));
  ptrdiff_t i = range.begin;
  for (; i + lanes <= end; i += lanes) {
    const Real3 move = after[i] - before[i];
    low = {Min(low.x, move.x), Min(low.y, move.y), Min(low.z, move.z)};
    high = {Max(high.x, move.x), Max(high.y, move.y), Max(high.z, move.z)};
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
namespace {

/// Points sorted by the hash of their cell. Cells that follow each other along x get buckets that
/// do too, so the 27 cells around a point are nine runs.
class SpatialHash {
 public:
  struct Entry {
    Vec3 position;
    int32_t index;
  };

  SpatialHash(const Points& points, double cell_size)
      : per_length_(1 / cell_size),
        buckets_(std::bit_ceil(8 * points.count)),
        starts_(buckets_ + 1),
        entries_(points.count) {
    std::vector<uint32_t> bucket_of(points.count);
    for (size_t i = 0; i < points.count; ++i) ++starts_[bucket_of[i] = bucket(cell(points[i]))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t i = 0; i < points.count; ++i) {
      entries_[--starts_[bucket_of[i]]] = {points[i], static_cast<int32_t>(i)};
    }
  }

  /// Calls visit(entries) for runs that hold every point within a cell's size of `position`.
  template <class Visit>
  void around(const Vec3& position, const Visit& visit) const {
    const Cell middle = cell(position);
    for (int z = -1; z <= 1; ++z) {
      for (int y = -1; y <= 1; ++y) {
        const size_t first = bucket(middle + Cell(-1, y, z)), end = first + 3;
        visit(run(first, std::min(end, buckets_)));
        if (end > buckets_) visit(run(0, end - buckets_));
      }
    }
  }

 private:
  using Cell = glm::vec<3, int64_t>;

  [[nodiscard]] Cell cell(const Vec3& position) const {
    // The shift makes truncation round down. With the limit first, min and max also swallow NaN.
    const auto along = [&](double x) {
      return static_cast<int64_t>(std::min(0x1p41, std::max(0.0, x * per_length_ + 0x1p40)));
    };
    return {along(position.x), along(position.y), along(position.z)};
  }
  [[nodiscard]] uint32_t bucket(const Cell& at) const {
    const uint64_t row = mix_bits((static_cast<uint64_t>(at.z) << 32) + at.y);
    return (row + at.x) & (buckets_ - 1);
  }
  [[nodiscard]] std::span<const Entry> run(size_t first, size_t end) const {
    return {entries_.data() + starts_[first], entries_.data() + starts_[end]};
  }

  double per_length_;
  size_t buckets_;
  std::vector<uint32_t> starts_;
  std::vector<Entry> entries_;
};

/// Sets `distinct` to the values other than zero, in rising order.
void sort_distinct(std::span<const int32_t> values, std::vector<int32_t>& distinct) {
  // Most values are repeats, and a small cache keeps those away from the sort.
  std::array<int32_t, 64> seen{};
  distinct.clear();
  for (const int32_t value : values) {
    int32_t& slot = seen[static_cast<uint32_t>(value) % 61];
    if (value != slot && value != 0) distinct.push_back(slot = value);
  }
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
}

}  // namespace

HWY_EXPORT(box_of_moves);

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
  context.parallel_for(offsets_.size(), 64, [&](size_t first_block, size_t end_block) {
    std::vector<int32_t> found;
    for (size_t block = first_block; block < end_block; ++block) {
      size_t count = 0;
      for (size_t i = block * block_size; i < std::min(points.count, (block + 1) * block_size);
           ++i) {
        const Vec3 position = points[i];
        hash.around(position, [&](std::span<const SpatialHash::Entry> run) {
          if (found.size() < count + run.size()) found.resize(2 * (count + run.size()));
          for (const SpatialHash::Entry& entry : run) {
            found[count] = entry.index - static_cast<int32_t>(i);
            count += length_squared(entry.position - position) <= reach * reach;
          }
        });
      }
      sort_distinct({found.data(), count}, offsets_[block]);
    }
  });
  searched_ = points;
}

}  // namespace moulage::cloth
#endif
