#include "moulage/mesh/short_fans.h"

#include <hwy/highway.h>

#include <algorithm>

namespace moulage {
namespace {

// Eight 16-bit numbers fill the narrowest vector, so there is nothing to dispatch on.
namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::FixedTag<uint16_t, block_size> tag;
constexpr uint16_t nobody = 0xffff;

}  // namespace

ShortFans::ShortFans(std::span<const uint32_t> corners, uint32_t own_points)
    : own_points_(own_points) {
  for (Columns& row : next_) row.fill(nobody);
  for (Columns& row : previous_) row.fill(nobody);
  const auto add = [&](uint32_t point, uint32_t next, uint32_t previous) {
    const uint32_t column = point < own_points ? point : max_leaf_size + point % block_size;
    const uint32_t row = std::min(counts_[column]++, max_triangles);
    next_[row][column] = next;
    previous_[row][column] = previous;
  };
  for (size_t i = 0; i < corners.size(); i += 3) {
    const uint32_t a = corners[i], b = corners[i + 1], c = corners[i + 2];
    add(a, b, c);
    add(b, c, a);
    add(c, a, b);
  }
}

bool ShortFans::trace(Stencil& stencil) const {
  Stencil::Row<uint16_t> rows[max_blocks * max_triangles];
  uint8_t edge_lanes[max_blocks * max_triangles + 8];
  uint32_t row = 0;
  for (uint32_t first = 0; first < own_points_; first += block_size) {
    uint16_t counts[block_size];
    std::copy_n(&counts_[first], block_size, counts);
    const uint32_t most = *std::max_element(&counts_[first], &counts_[first] + block_size);
    if (most > max_triangles || most == 0) return false;
    const auto count = hn::LoadU(tag, counts), own = hn::Iota(tag, first);
    // A slot with no triangle, as at the end of the leaf, stays on itself.
    const auto start =
        hn::IfThenElse(count == hn::Zero(tag), own, hn::LoadU(tag, &next_[0][first]));

    // The fan is closed if the path comes back to its start after its last triangle, and no sooner.
    auto at = start;
    auto wrong = hn::MaskFalse(tag);
    for (uint32_t step = 0; step < ((most + 1) & ~1u); ++step, ++row) {
      auto following = hn::Set(tag, nobody);
      for (uint32_t k = 0; k < most; ++k) {
        const auto leaves_from_here = hn::LoadU(tag, &next_[k][first]) == at;
        following =
            hn::IfThenElse(leaves_from_here, hn::LoadU(tag, &previous_[k][first]), following);
      }
      const auto going = hn::Set(tag, step) < count, last = hn::Set(tag, step + 1) == count;
      wrong = hn::Or(wrong, hn::And(going, hn::Or(at == own, hn::Xor(last, following == start))));
      hn::StoreU(at, tag, rows[row].data());
      hn::StoreMaskBits(tag, going, &edge_lanes[row]);
      at = hn::IfThenElse(hn::AndNot(last, going), following, at);
    }
    if (!hn::AllFalse(tag, wrong)) return false;
    stencil.first_row[first / block_size + 1] = row;
  }
  stencil.set_rows<uint16_t>({rows, row});
  stencil.edge_lanes.assign(edge_lanes, edge_lanes + row);
  return true;
}

}  // namespace moulage
