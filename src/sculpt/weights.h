#pragma once

#include <utility>

#include "moulage/sculpt/patch.h"

/// Kernels that find how strongly a dab holds each point of a leaf.
namespace moulage::sculpt {

/// The squared distance and index of the leaf's shown point nearest to `center`.
[[nodiscard]] std::pair<double, uint32_t> nearest_in_leaf(const LeafView& view, const Vec3& center);

/// Sets the patch's weights to the round falloff, and its blocks to those with any.
void weigh(const LeafView& view, const Vec3& center, double radius, Patch& patch);

/// Sets the patch's sums for the area normal and centre. Points that face away from the copy's
/// nearest normal do not count, so that the back of a thin shell cannot cancel the front.
void sum_area(const LeafView& view, const DabCopy& copy, Patch& patch);

/// What narrows a round dab.
struct Tip {
  Vec3 toward_viewer{0};  ///< If it is not zero, points that face the other way lose their weight
  Vec3 right{0};          ///< The tip's axes, each as long as 1 ÷ radius
  Vec3 up{0};
  const Alpha* alpha = nullptr;
  bool square = false;
};

void shape_weights(const LeafView& view, const Vec3& center, const Tip& tip, Patch& patch);

}  // namespace moulage::sculpt
