#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <span>

#include "moulage/core/context.h"
#include "moulage/core/math.h"

namespace moulage::cloth {

/// Kernels take points in blocks of this many, which every SIMD width divides.
inline constexpr size_t block_size = 8;

/// Points for one task. Below this, handing work to another thread costs more than it saves.
inline constexpr size_t points_per_task = 4096;

[[nodiscard]] constexpr size_t whole_blocks(size_t count) {
  return (count + block_size - 1) / block_size * block_size;
}

/// The points [begin, end), both multiples of the block size. Signed, as kernels look both ways.
struct PointRange {
  ptrdiff_t begin = 0;
  ptrdiff_t end = 0;
};

/// Calls body(range) on all the blocks of `count` points, in parallel.
template <class Body>
void for_each_range(size_t count, const Context& context, const Body& body) {
  context.parallel_for(whole_blocks(count), points_per_task, [&](size_t begin, size_t end) {
    body(PointRange{static_cast<ptrdiff_t>(begin), static_cast<ptrdiff_t>(end)});
  });
}

/// One number a point. Kernels may run to the end of the last block and `reach` further on either
/// side, so they need no code for edges.
template <class T>
class PerPoint {
 public:
  PerPoint() = default;
  PerPoint(size_t count, size_t reach, T fill = {})
      : margin_(whole_blocks(reach) + block_size),
        values_(whole_blocks(count) + 2 * margin_, fill) {}

  [[nodiscard]] T* data() { return values_.data() + margin_; }
  [[nodiscard]] const T* data() const { return values_.data() + margin_; }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

 private:
  size_t margin_ = 0;
  hwy::AlignedVector<T> values_;
};

/// Positions by coordinate. The padding holds points that are too far away to touch any other.
struct Points {
  static constexpr double far_away = 1e100;

  size_t count = 0;
  PerPoint<double> x, y, z;

  Points() = default;
  explicit Points(std::span<const Vec3> positions, size_t reach = 0)
      : count(positions.size()), x(count, reach, far_away), y(x), z(x) {
    for (size_t i = 0; i < count; ++i) set(i, positions[i]);
  }

  Vec3 operator[](size_t i) const { return {x[i], y[i], z[i]}; }
  void set(size_t i, const Vec3& position) {
    x[i] = position.x;
    y[i] = position.y;
    z[i] = position.z;
  }
};

}  // namespace moulage::cloth
