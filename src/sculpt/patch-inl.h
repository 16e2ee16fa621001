// What the sculpt kernels share. Highway includes this once for each target.
#if defined(MOULAGE_SCULPT_PATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_SCULPT_PATCH_INL_H
#undef MOULAGE_SCULPT_PATCH_INL_H
#else
#define MOULAGE_SCULPT_PATCH_INL_H
#endif

#include "moulage/mesh/blocks-inl.h"
#include "moulage/sculpt/patch.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::sculpt::HWY_NAMESPACE {

using namespace moulage::HWY_NAMESPACE;

/// From a dab's centre to the points, in the world.
HWY_INLINE Real3 offsets(const LeafView& view, const Vec3& center, uint32_t block, uint32_t lane) {
  return to_world(view.placement, load(view.leaf.positions()[block], lane) - all(center));
}

HWY_INLINE Real3 world_normals(const LeafView& view, uint32_t block, uint32_t lane) {
  const Real3 normals = load(view.normals[block], lane);
  return view.placement.only_moves ? normals : normalized(view.placement.normals * normals);
}

/// The share of a move that the mask lets through.
HWY_INLINE Real unmasked(const Leaf& leaf, Real weight, uint32_t block, uint32_t lane) {
  return leaf.masks() ? weight * (all(1) - load(leaf.masks()[block], lane)) : weight;
}

/// How far the brushes that blend toward a target go: min(1, f · max(0.1, k)).
HWY_INLINE Real blend_share(Real share, double strength) {
  return hn::Min(all(1), share * all(std::max(0.1, strength)));
}

HWY_INLINE Real saturate(Real x) { return hn::Min(hn::Max(x, all(0)), all(1)); }

/// The index of a set's lowest block.
HWY_INLINE uint32_t first_block(BlockSet blocks) { return std::countr_zero(blocks); }

}  // namespace moulage::sculpt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
