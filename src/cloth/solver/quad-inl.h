// A SIMD vector's worth of Quads, for Fabric's kernels. Included once for each Highway target.

#if defined(MOULAGE_CLOTH_QUAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_CLOTH_QUAD_INL_H
#undef MOULAGE_CLOTH_QUAD_INL_H
#else
#define MOULAGE_CLOTH_QUAD_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <span>

#include "moulage/cloth/solver/quad.h"
#include "moulage/core/triple-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, batch_size>;
using Float = hn::Vec<FloatTag>;
using Flags = hn::Mask<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr size_t width = hn::MaxLanes(floats);

HWY_INLINE Float each(float value) { return hn::Set(floats, value); }
HWY_INLINE Float load(const Lanes<float>& from, size_t lane) {
  return hn::LoadU(floats, from.data() + lane);
}
HWY_INLINE void store(Float value, Lanes<float>& to, size_t lane) {
  hn::StoreU(value, floats, to.data() + lane);
}
HWY_INLINE Float clamp01(Float value) { return Min(Max(value, each(0)), each(1)); }
HWY_INLINE uint32_t bits_of(Flags flags) { return hn::BitsFromMask(floats, flags); }

using Float3 = moulage::HWY_NAMESPACE::Triple<Float>;

/// Asks for the batch that is two after `batch`. A large cloth's do not stay in the cache, and a
/// kernel reads them in an order that the processor does not foresee.
template <class Batch>
HWY_INLINE void fetch_ahead(std::span<const Batch> batches, const Batch& batch) {
  if (batches.data() + batches.size() - &batch <= 2) return;
  HWY_UNROLL(32)
  for (size_t line = 0; line < sizeof(Batch); line += 64)
    hwy::Prefetch(reinterpret_cast<const char*>(&batch + 2) + line);
}

HWY_INLINE Float3 load(const Lanes<float> (&from)[3], size_t lane) {
  return {load(from[0], lane), load(from[1], lane), load(from[2], lane)};
}
HWY_INLINE void store(const Float3& value, Lanes<float> (&to)[3], size_t lane) {
  store(value.x, to[0], lane);
  store(value.y, to[1], lane);
  store(value.z, to[2], lane);
}

struct Float4 {
  Float3 xyz;
  Float w;
};

/// Swaps the rows and columns in each block of four lanes.
HWY_INLINE Float4 transposed(Float a, Float b, Float c, Float d) {
  const auto [x, y, z, w] = transposed(moulage::HWY_NAMESPACE::Square<Float>{a, b, c, d}).row;
  return {{x, y, z}, w};
}

/// The Quads of lanes 0, 4, 8 and so on, side by side.
template <size_t Stride, class Tag>
HWY_INLINE hn::Vec<Tag> load_row(Tag tag, const Quad* from, const uint32_t* at) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::Load(tag, reinterpret_cast<const float*>(from + *at));
  } else {
    constexpr hn::Half<Tag> half;
    return hn::Combine(tag, load_row<Stride>(half, from, at + Stride * hn::MaxLanes(half)),
                       load_row<Stride>(half, from, at));
  }
}

template <class Tag>
HWY_INLINE void store_row(Tag tag, hn::Vec<Tag> row, Quad* to, const uint32_t* at) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::Store(row, tag, reinterpret_cast<float*>(to + *at));
  } else {
    constexpr hn::Half<Tag> half;
    store_row(half, hn::UpperHalf(half, row), to, at + hn::MaxLanes(half));
    store_row(half, hn::LowerHalf(half, row), to, at);
  }
}

/// from[at[Stride · lane]] for each lane.
template <size_t Stride = 1>
HWY_INLINE Float4 gather(const Quad* from, const uint32_t* at) {
  return transposed(load_row<Stride>(floats, from, at), load_row<Stride>(floats, from, at + Stride),
                    load_row<Stride>(floats, from, at + 2 * Stride),
                    load_row<Stride>(floats, from, at + 3 * Stride));
}

/// A vector's worth of Quads that lie side by side.
HWY_INLINE Float4 load_run(const Quad* from) {
  Float4 run;
  hn::LoadInterleaved4(floats, reinterpret_cast<const float*>(from), run.xyz.x, run.xyz.y,
                       run.xyz.z, run.w);
  return run;
}

HWY_INLINE void store_run(const Float3& xyz, Float w, Quad* to) {
  hn::StoreInterleaved4(xyz.x, xyz.y, xyz.z, w, floats, reinterpret_cast<float*>(to));
}

/// The first lane is written last, so idle lanes may share its index.
HWY_INLINE void scatter(const Float3& xyz, Float w, Quad* to, const uint32_t* at) {
  const Float4 rows = transposed(xyz.x, xyz.y, xyz.z, w);
  store_row(floats, rows.w, to, at + 3);
  store_row(floats, rows.xyz.z, to, at + 2);
  store_row(floats, rows.xyz.y, to, at + 1);
  store_row(floats, rows.xyz.x, to, at);
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
