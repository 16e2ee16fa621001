#include "moulage/cloth/spatial_hash.h"

#include <bit>
#include <numeric>

namespace moulage::cloth {

SpatialHash::SpatialHash(const Points& points, double cell_size)
    : per_length_(1 / cell_size),
      buckets_(std::bit_ceil(4 * points.count)),
      starts_(buckets_ + 1),
      entries_(points.count) {
  std::vector<uint32_t> bucket_of(points.count);
  for (size_t i = 0; i < points.count; ++i) ++starts_[bucket_of[i] = bucket(cell(points[i]))];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (uint32_t i = 0; i < points.count; ++i) entries_[--starts_[bucket_of[i]]] = {points[i], i};
}

}  // namespace moulage::cloth
