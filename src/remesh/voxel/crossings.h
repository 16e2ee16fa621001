#pragma once

#include <span>

#include "moulage/remesh/voxel/grid.h"

namespace moulage::voxel {

/// Where a triangle crosses an edge of the grid.
struct Crossing {
  Edge edge;
  float along;        ///< 0…1
  uint32_t triangle;  ///< no_index for a triangle that closes a hole
};

/// In batches, as they were found.
using Crossings = std::vector<std::vector<Crossing>>;

/// A point of grid space in fixed point, on which crossings are decided exactly.
using FixedPoint = glm::ivec3;
inline constexpr int fraction_bits = 15;

[[nodiscard]] inline FixedPoint to_fixed(const Vec3& in_grid) {
  return in_grid * static_cast<double>(1 << fraction_bits) + 0.5;
}

/// Every crossing of the triangles. They are watertight: a closed surface crosses the four edges of
/// any square of the grid an even number of times, even where it passes exactly through nodes.
[[nodiscard]] Crossings find_crossings(const Grid& grid, std::span<const FixedPoint> points,
                                       std::span<const uint32_t> corners, const Context& context);

}  // namespace moulage::voxel
