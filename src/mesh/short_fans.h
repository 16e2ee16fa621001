#pragma once

#include <span>

#include "moulage/mesh/stencil.h"

namespace moulage {

/// Traces the loops of a stencil eight points at a time, for the usual leaf: triangles only, in one
/// short closed fan round every point.
class ShortFans {
 public:
  /// `corners` holds three local numbers a triangle, each below 65,535.
  ShortFans(std::span<const uint32_t> corners, uint32_t own_points);

  /// Fills the stencil's rows, first_row and edge_lanes, or returns false if the leaf is unusual.
  [[nodiscard]] bool trace(Stencil& stencil) const;

 private:
  static constexpr uint32_t max_triangles = 12;
  /// A column for each own point, and one block more where the halo's entries are thrown away.
  using Columns = std::array<uint16_t, max_leaf_size + block_size>;

  /// Row k holds the corners after and before each point in its kth triangle.
  std::array<Columns, max_triangles + 1> next_, previous_;
  std::array<uint32_t, max_leaf_size + block_size> counts_{};
  uint32_t own_points_;
};

}  // namespace moulage
