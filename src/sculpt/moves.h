#pragma once

#include <span>

#include "moulage/mesh/stencil.h"
#include "moulage/sculpt/patch.h"

/// The brushes' formulas.
namespace moulage::sculpt {

/// What one dab does, for every leaf under it.
struct Move {
  Brush brush;
  double radius;
  double strength;
  double sign;  ///< −1 when inverted
  Vec3 delta;   ///< How far `grab` and `snake_hook` pull
  std::span<const DabCopy> copies;
};

/// Applies the dab to the points, or the masks, under one leaf's patches. `before` has the
/// positions to start from, and may be `leaf` itself. Returns the points that moved.
///
/// Where copies overlap, a point takes the sum of their moves, times its largest weight over the
/// sum of its weights, so a centre line gets no double strength.
PointSet apply_move(const Move& move, std::span<const Patch> patches, const LeafView& before,
                    const Stencil& stencil, const Vec3Block* pulls, Leaf& leaf);

}  // namespace moulage::sculpt
