#include "moulage/sculpt/moves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/sculpt/moves.cpp"
#include <hwy/foreach_target.h>

#include "moulage/sculpt/patch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::sculpt::HWY_NAMESPACE {

/// The points that one vector covers.
struct Points {
  const LeafView& view;
  const Vec3Block* pulls;
  uint8_t border_lanes;
  uint32_t block, lane;
};

/// One copy's move, in the world. For `mask`, x is the change to the mask.
HWY_INLINE Real3 brush_move(const Move& move, const DabCopy& copy, const Points& at, Real w) {
  const LeafView& view = at.view;
  const double k = move.strength, s = move.sign, step = 0.1 * move.radius * k;
  const Real f = unmasked(view.leaf, w, at.block, at.lane);
  const Real3 n = all(copy.normal);

  switch (move.brush) {
    case Brush::Draw: return n * (all(s * step) * f);
    case Brush::Inflate: return world_normals(view, at.block, at.lane) * (all(s * step) * f);

    case Brush::Flatten:
    case Brush::Clay:
    case Brush::ClayStrips:
    case Brush::Scrape:
    case Brush::Fill: {
      // Each moves points toward a plane. All but `flatten` move only those on one side of it.
      const bool adds_layer = move.brush == Brush::Clay || move.brush == Brush::ClayStrips;
      const Real3 offset = offsets(view, copy.center, at.block, at.lane);
      Real d = dot(offset - all(copy.to_area_center), n) - all(adds_layer ? s * step : 0);
      if (move.brush != Brush::Flatten) {
        d = hn::IfThenElseZero(all(move.brush == Brush::Scrape ? -s : s) * d < all(0), d);
      }
      return n * hn::Neg(d * blend_share(f, k));
    }

    case Brush::Pinch:
    case Brush::Crease: {
      const Real3 offset = offsets(view, copy.center, at.block, at.lane);
      const Real3 g = n * dot(offset, n) - offset;
      if (move.brush == Brush::Pinch) return g * (all(s * 0.3 * k) * f);
      return g * (all(0.3 * k) * f) - n * (all(s * 0.6 * step) * f);
    }

    case Brush::Smooth:
    case Brush::SmoothVolume: {
      Real3 pull = to_world(view.placement, load(at.pulls[at.block], at.lane));
      if (move.brush == Brush::SmoothVolume) {
        const Real rise = hn::IfThenZeroElse(truth(at.border_lanes, at.lane), all(copy.mean_rise));
        pull = pull - world_normals(view, at.block, at.lane) * rise;
      }
      return pull * blend_share(f, k);
    }

    case Brush::Grab:
    case Brush::SnakeHook: return all(copy.from_original * move.delta) * f;
    case Brush::Mask: break;
  }
  return {all(s * k) * w, all(0), all(0)};
}

/// Where several copies reach a leaf.
HWY_INLINE Real3 combined_move(const Move& move, std::span<const Patch> patches, const Points& at) {
  Real3 sum = all(Vec3(0));
  Real weight_sum = all(0), largest = all(0);
  for (const Patch& patch : patches) {
    if ((patch.blocks >> at.block & 1) == 0) continue;
    const Real weight = load(patch.weights[at.block], at.lane);
    sum = sum + brush_move(move, move.copies[patch.copy], at, weight);
    weight_sum = weight_sum + weight;
    largest = hn::Max(largest, weight);
  }
  return sum * hn::IfThenElseZero(weight_sum > all(0), largest / weight_sum);
}

HWY_INLINE Real snapped_mask(Real mask) {
  return hn::IfThenElse(mask >= all(1 - 1e-12), all(1),
                        hn::IfThenElseZero(mask > all(1e-12), mask));
}

/// The moves of a whole block. With no store among them, its vectors share their set-up.
HWY_INLINE void find_moves(const Move& move, std::span<const Patch> patches, Points at,
                           Real3 (&changes)[vectors]) {
  if (patches.size() > 1) {
    for (Real3& change : changes) {
      change = combined_move(move, patches, at);
      at.lane += lanes;
    }
    return;
  }
  const Patch& patch = patches[0];
#pragma GCC unroll 4
  for (Real3& change : changes) {
    change = brush_move(move, move.copies[patch.copy], at, load(patch.weights[at.block], at.lane));
    at.lane += lanes;
  }
}

PointSet apply_move(const Move& move, std::span<const Patch> patches, const LeafView& before,
                    const Stencil& stencil, const Vec3Block* pulls, Leaf& leaf) {
  BlockSet blocks = 0;
  for (const Patch& patch : patches) blocks |= patch.blocks;
  PointSet moved;
  if (blocks == 0) return moved;
  NumberBlock* masks = move.brush == Brush::Mask ? leaf.edit_masks() : nullptr;
  Vec3Block* positions = masks ? nullptr : leaf.edit_positions();
  const Vec3Block* starts = before.leaf.positions();
  uint8_t border_lanes[max_blocks]{};
  for (const Stencil::Border& border : stencil.borders) {
    border_lanes[border.point / block_size] |= 1 << border.point % block_size;
  }

  for (; blocks != 0; blocks &= blocks - 1) {
    const uint32_t block = first_block(blocks);
    Real3 changes[vectors];
    find_moves(move, patches, {before, pulls, border_lanes[block], block, 0}, changes);
    if (masks) {
      for (uint32_t i = 0; i < vectors; ++i) {
        store(snapped_mask(load(masks[block], i * lanes) + changes[i].x), masks[block], i * lanes);
      }
      continue;
    }
    if (!before.placement.only_moves) {
      for (Real3& change : changes) change = to_object(before.placement, change);
    }
    Truth differs[vectors];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < vectors; ++i) {
      // Subtracting from zero, and then from the position, keeps the sign of a −0 that does not
      // move.
      const Real3 old = load(positions[block], i * lanes);
      const Real3 now = load(starts[block], i * lanes) - (all(Vec3(0)) - changes[i]);
      store(now, positions[block], i * lanes);
      differs[i] = hn::Or(hn::Or(now.x != old.x, now.y != old.y), now.z != old.z);
    }
    moved.add(block, bits_of(differs));
  }
  return moved;
}

}  // namespace moulage::sculpt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::sculpt {

HWY_EXPORT(apply_move);

PointSet apply_move(const Move& move, std::span<const Patch> patches, const LeafView& before,
                    const Stencil& stencil, const Vec3Block* pulls, Leaf& leaf) {
  return HWY_DYNAMIC_DISPATCH(apply_move)(move, patches, before, stencil, pulls, leaf);
}

}  // namespace moulage::sculpt
#endif
