#pragma once

#include "moulage/remesh/voxel/grid.h"

namespace moulage::voxel {

/// The sheets of surface within one cell. Its corner k lies at (k & 1, k >> 1 & 1, k >> 2), and
/// its edge 4·axis + u + 2·v runs along that axis, at u on the next axis and v on the last.
struct CellSheets {
  uint8_t count = 0;
  std::array<uint16_t, 4> edges{};  ///< For each sheet, a bit for each edge that it crosses
};

/// The corner at which a cell's edge starts.
[[nodiscard]] constexpr int corner_of_edge(int edge) {
  const int axis = edge / 4;
  return (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
}

/// The edges around one square of a cell: the low or the high one across an axis.
[[nodiscard]] constexpr unsigned edges_of_square(int axis, int high) {
  unsigned edges = 0;
  for (int edge = 0; edge < 12; ++edge) {
    if (edge / 4 != axis && (corner_of_edge(edge) >> axis & 1) == high) edges |= 1u << edge;
  }
  return edges;
}

/// By which corners are outside, a bit each. Where a square's corners alternate, the inside ones
/// are joined across it, which keeps thin ridges whole.
[[nodiscard]] const std::array<CellSheets, 256>& cell_sheets();

[[nodiscard]] inline size_t node_of_corner(const Grid& grid, size_t cell, int corner) {
  return cell + (corner & 1) + (corner >> 1 & 1) * grid.strides[1] +
         (corner >> 2) * grid.strides[2];
}

/// A bit for each of the cell's corners that is outside.
[[nodiscard]] inline uint8_t outside_corners(const Grid& grid, const NodeBits& outside,
                                             size_t cell) {
  unsigned corners = 0;
  for (int k = 0; k < 8; ++k) corners |= outside.test(node_of_corner(grid, cell, k)) << k;
  return corners;
}

}  // namespace moulage::voxel
