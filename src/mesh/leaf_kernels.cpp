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

Box refresh_leaf(const Surface& surface, uint32_t leaf, const Stencil& stencil, BlockSet blocks,
                 Vec3Block* normals) {
  const Neighbourhood around(surface, leaf, stencil);
  const Vec3Block* positions = surface.leaf(leaf).positions();
  // A loop's area vector, Σ aᵢ × aᵢ₊₁, is also Σ aᵢ × (aᵢ₊₁ − aᵢ₋₁) over even i: half the products.
  for (BlockSet left = blocks; left != 0; left &= left - 1) {
    const int block = std::countr_zero(left);
    const uint32_t begin = stencil.first_row[block], end = stencil.first_row[block + 1];
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      const Real3 center = load(positions[block], lane), last = around.gather(end - 1, lane);
      Real3 sum = all(Vec3(0)), before = last;
      for (uint32_t row = begin; row + 2 != end; row += 2) {
        const Real3 after = around.gather(row + 1, lane);
        sum = sum + cross(around.gather(row, lane) - center, after - before);
        before = after;
      }
      store(sum + cross(around.gather(end - 2, lane) - center, last - before), normals[block],
            lane);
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
