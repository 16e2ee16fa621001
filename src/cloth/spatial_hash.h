#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "moulage/cloth/points.h"
#include "moulage/core/random.h"

namespace moulage::cloth {

/// Points sorted by the hash of their cell (Teschner et al., "Optimized spatial hashing for
/// collision detection of deformable objects", 2003). Cells that follow each other along x get
/// buckets that do too, so a row of cells is one run of memory.
class SpatialHash {
 public:
  using Cell = glm::vec<3, int64_t>;

  struct Entry {
    Vec3 position;
    uint32_t index;
  };

  SpatialHash(const Points& points, double cell_size);

  [[nodiscard]] Cell cell(const Vec3& position) const {
    // The shift makes truncation round down. With the limit first, min and max also swallow NaN.
    const auto along = [&](double x) {
      return static_cast<int64_t>(std::min(0x1p41, std::max(0.0, x * per_length_ + 0x1p40)));
    };
    return {along(position.x), along(position.y), along(position.z)};
  }

  /// Holds every point in the cells from `first` to `last_x`, and perhaps others.
  [[nodiscard]] std::array<std::span<const Entry>, 2> row(const Cell& first, int64_t last_x) const {
    const size_t begin = bucket(first),
                 end = begin + std::min<size_t>(last_x - first.x + 1, buckets_);
    return {run(begin, std::min(end, buckets_)), run(0, std::max(end, buckets_) - buckets_)};
  }

 private:
  [[nodiscard]] uint32_t bucket(const Cell& at) const {
    return (mix_bits((static_cast<uint64_t>(at.z) << 32) + at.y) + at.x) & (buckets_ - 1);
  }
  [[nodiscard]] std::span<const Entry> run(size_t begin, size_t end) const {
    return {entries_.data() + starts_[begin], entries_.data() + starts_[end]};
  }

  double per_length_;
  size_t buckets_;
  std::vector<uint32_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace moulage::cloth
