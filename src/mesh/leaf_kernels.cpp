#include "moulage/mesh/leaf_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/mesh/leaf_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/mesh/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

Box leaf_bounds(const Leaf& leaf, const Stencil& stencil, const Neighbourhood& around) {
  if (leaf.size() == 0) return {};
  Real3 low = all(around[0]), high = low;
  const Vec3Block* positions = leaf.positions();
  const uint32_t whole = leaf.size() / block_size;
  for (uint32_t block = 0; block < whole; ++block) {
    Real3 least = load(positions[block], 0), most = least;
    for (uint32_t lane = lanes; lane < block_size; lane += lanes) {
      const Real3 p = load(positions[block], lane);
      least = min(least, p);
      most = max(most, p);
    }
    low = min(low, least);
    high = max(high, most);
  }
  for (uint32_t i = whole * block_size; i < leaf.size(); i += lanes) {
    const Real3 p = load(positions[whole], i % block_size);
    const Truth filled = hn::FirstN(Tag(), leaf.size() - i);
    low = choose(filled, min(low, p), low);
    high = choose(filled, max(high, p), high);
  }
  for (uint32_t i = 0; i < stencil.halo.size(); i += lanes) {
    Real3 p;
    hn::LoadInterleaved3(Tag(), &around[stencil.first_halo + i].x, p.x, p.y, p.z);
    low = min(low, p);
    high = max(high, p);
  }
  const Tag tag;
  return {{hn::ReduceMin(tag, low.x), hn::ReduceMin(tag, low.y), hn::ReduceMin(tag, low.z)},
          {hn::ReduceMax(tag, high.x), hn::ReduceMax(tag, high.y), hn::ReduceMax(tag, high.z)}};
}

/// A loop's area vector, Σ aᵢ × aᵢ₊₁, is also Σ aᵢ × (aᵢ₊₁ − aᵢ₋₁) over even i: half the products.
template <class Row>
HWY_INLINE void sum_loops(const Neighbourhood& around, const Vec3Block& centers, const Row* rows,
                          uint32_t steps, Vec3Block& areas) {
  for (uint32_t lane = 0; lane < block_size; lane += lanes) {
    const Real3 center = load(centers, lane), last = around.gather(&rows[steps - 1][lane]);
    Real3 sum = all(Vec3(0)), before = last;
#pragma GCC unroll 2
    for (uint32_t row = 0; row + 2 != steps; row += 2) {
      const Real3 after = around.gather(&rows[row + 1][lane]);
      sum = sum + cross(around.gather(&rows[row][lane]) - center, after - before);
      before = after;
    }
    store(sum + cross(around.gather(&rows[steps - 2][lane]) - center, last - before), areas, lane);
  }
}

Box refresh_leaf(const Surface& surface, uint32_t leaf, const Stencil& stencil, BlockSet blocks,
                 Vec3Block* normals) {
  const Neighbourhood around(surface, leaf, stencil);
  const Vec3Block* positions = surface.leaf(leaf).positions();
  for (BlockSet left = blocks; left != 0; left &= left - 1) {
    const int block = std::countr_zero(left);
    const uint32_t first = stencil.first_row[block], steps = stencil.first_row[block + 1] - first;
    if (stencil.rows.empty()) {
      sum_loops(around, positions[block], &stencil.wide_rows[first], steps, normals[block]);
    } else if (steps == 6) {  // The usual length, which then needs no loop
      sum_loops(around, positions[block], &stencil.rows[first], 6, normals[block]);
    } else {
      sum_loops(around, positions[block], &stencil.rows[first], steps, normals[block]);
    }
  }
  // In a loop of their own, the slow roots and divisions overlap.
  for (BlockSet left = blocks; left != 0; left &= left - 1) {
    Vec3Block& block = normals[std::countr_zero(left)];
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      store(normalized(load(block, lane)), block, lane);
    }
  }
  return leaf_bounds(surface.leaf(leaf), stencil, around);
}

void find_fan_boxes(const Surface& surface, uint32_t leaf, const Stencil& stencil,
                    FanBoxes& boxes) {
  const Neighbourhood around(surface, leaf, stencil);
  for (uint32_t block = 0; block < surface.leaf(leaf).block_count(); ++block) {
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      Real3 low = load(surface.leaf(leaf).positions()[block], lane), high = low;
      for (uint32_t row = stencil.first_row[block]; row < stencil.first_row[block + 1]; ++row) {
        const Real3 p = around.gather(row, lane);
        low = min(low, p);
        high = max(high, p);
      }
      store(low, boxes.min[block], lane);
      store(high, boxes.max[block], lane);
    }
  }
}

void find_edge_lengths(const Surface& surface, uint32_t leaf, const Stencil& stencil,
                       const Placement& placement, EdgeLengths& lengths) {
  const Neighbourhood around(surface, leaf, stencil);
  for (uint32_t block = 0; block < surface.leaf(leaf).block_count(); ++block) {
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      const Real3 center = load(surface.leaf(leaf).positions()[block], lane);
      Real shortest = all(infinity), longest = all(0);
      for (uint32_t row = stencil.first_row[block]; row < stencil.first_row[block + 1]; ++row) {
        const Real3 edge = to_world(placement, around.gather(row, lane) - center);
        const Truth is_edge = truth(stencil.edge_lanes[row], lane);
        shortest = hn::MaskedMinOr(shortest, is_edge, shortest, dot(edge, edge));
        longest = hn::MaskedMaxOr(longest, is_edge, longest, dot(edge, edge));
      }
      store(shortest, lengths.shortest[block], lane);
      store(longest, lengths.longest[block], lane);
    }
  }
}

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage {

HWY_EXPORT(refresh_leaf);
HWY_EXPORT(find_fan_boxes);
HWY_EXPORT(find_edge_lengths);

Box refresh_leaf(const Surface& surface, uint32_t leaf, const Stencil& stencil, BlockSet blocks,
                 Vec3Block* normals) {
  return HWY_DYNAMIC_DISPATCH(refresh_leaf)(surface, leaf, stencil, blocks, normals);
}

FanBoxes::FanBoxes(const Surface& surface, uint32_t leaf, const Stencil& stencil) {
  HWY_DYNAMIC_DISPATCH(find_fan_boxes)(surface, leaf, stencil, *this);
}

EdgeLengths::EdgeLengths(const Surface& surface, uint32_t leaf, const Stencil& stencil,
                         const Placement& placement) {
  HWY_DYNAMIC_DISPATCH(find_edge_lengths)(surface, leaf, stencil, placement, *this);
}

}  // namespace moulage
#endif
