// SIMD arithmetic on a tile's planes. Highway includes this once for each target.
#if defined(MOULAGE_IMAGE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_IMAGE_TILE_INL_H
#undef MOULAGE_IMAGE_TILE_INL_H
#else
#define MOULAGE_IMAGE_TILE_INL_H
#endif

#include <hwy/highway.h>

#include "moulage/image/tiled_image.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::texels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, TilePart::run>;
using Real = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr hn::RebindToSigned<Tag> whole;
inline constexpr hn::Rebind<uint16_t, Tag> narrow;
inline constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Real all(float value) { return hn::Set(tag, value); }
HWY_INLINE Real saturated(Real value) { return Min(Max(value, all(0)), all(1)); }

/// From 0 to Tile::full.
HWY_INLINE Real load(const Tile& tile, int plane, int at) {
  return ConvertTo(tag, PromoteTo(whole, Load(narrow, &tile.planes[plane][at])));
}
/// From 0 to 1.
HWY_INLINE Real load_share(const Tile& tile, int plane, int at) {
  return load(tile, plane, at) * all(1.0F / Tile::full);
}
HWY_INLINE void store(Real value, Tile& tile, int plane, int at) {
  Store(DemoteTo(narrow, NearestInt(value)), narrow, &tile.planes[plane][at]);
}

}  // namespace moulage::texels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
