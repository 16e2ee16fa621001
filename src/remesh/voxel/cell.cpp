#include "moulage/remesh/voxel/cell.h"

namespace moulage::voxel {
namespace {

CellSheets sheets_of(unsigned outside) {
  std::array<int, 12> outer_corner{};
  unsigned crossed = 0;
  for (int edge = 0; edge < 12; ++edge) {
    const int start = corner_of_edge(edge), end = start | 1 << edge / 4;
    if ((outside >> start & 1) != (outside >> end & 1)) crossed |= 1u << edge;
    outer_corner[edge] = outside >> start & 1 ? start : end;
  }
  // The surface runs from each crossed edge to one other on each of its two squares.
  const auto follows = [&](size_t a, size_t b) {
    for (int square = 0; square < 6; ++square) {
      const unsigned around = edges_of_square(square / 2, square % 2) & crossed;
      if (around >> a & around >> b & 1) {
        return std::popcount(around) == 2 || outer_corner[a] == outer_corner[b];
      }
    }
    return false;
  };

  CellSheets sheets;
  for (unsigned left = crossed; left != 0; left &= ~sheets.edges[sheets.count++]) {
    uint16_t& sheet = sheets.edges[sheets.count];
    for (unsigned reached = left & -left; reached != sheet;) {
      sheet = reached;
      each_bit(sheet, 0, [&](size_t a) {
        each_bit(left, 0, [&](size_t b) { reached |= unsigned{follows(a, b)} << b; });
      });
    }
  }
  return sheets;
}

}  // namespace

const std::array<CellSheets, 256>& cell_sheets() {
  static const std::array<CellSheets, 256> table = [] {
    std::array<CellSheets, 256> all;
    for (unsigned outside = 0; outside < 256; ++outside) all[outside] = sheets_of(outside);
    return all;
  }();
  return table;
}

}  // namespace moulage::voxel
