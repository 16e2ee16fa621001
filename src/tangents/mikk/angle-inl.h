// A vector arc cosine with the C library's bits. Included once for each SIMD target.
#if defined(MOULAGE_MIKK_ANGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_MIKK_ANGLE_INL_H
#undef MOULAGE_MIKK_ANGLE_INL_H
#else
#define MOULAGE_MIKK_ANGLE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "moulage/tangents/mikk/frames-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {

inline constexpr hn::Repartition<double, FloatTag> dd;
using Doubles = hn::Vec<hn::Repartition<double, FloatTag>>;

// acos |c| = √(1 − |c|) · P(|c| − ½), where P is a least-squares fit of degree 11. Its eight
// highest terms are small enough to be summed in floats, at twice the lanes.

HWY_INLINE Floats arc_cosine_tail(Floats cosine) {
  const Floats t = hn::Abs(cosine) - hn::Set(d, 0.5f);
  Floats sum = hn::Set(d, -0.00014193045f);
  sum = sum * t + hn::Set(d, 0.00023782905f);
  sum = sum * t + hn::Set(d, -0.00030669614f);
  sum = sum * t + hn::Set(d, 0.000550753f);
  sum = sum * t + hn::Set(d, -0.0010339954f);
  sum = sum * t + hn::Set(d, 0.0019341859f);
  sum = sum * t + hn::Set(d, -0.003757062f);
  return sum * t + hn::Set(d, 0.007712734f);
}

/// Good to one part in 2³⁴.
HWY_INLINE Doubles arc_cosine(Doubles cosine, Doubles tail) {
  const Doubles size = hn::Abs(cosine), t = size - hn::Set(dd, 0.5);
  Doubles sum = tail * t + hn::Set(dd, -0.01719309121610526);
  sum = sum * t + hn::Set(dd, 0.044117256155556756);
  sum = sum * t + hn::Set(dd, -0.15203218243197875);
  sum = sum * t + hn::Set(dd, 1.4809609793751253);
  const Doubles right_angle = hn::Set(dd, std::numbers::pi / 2);
  const Doubles arc_sine = right_angle - hn::Sqrt(hn::Set(dd, 1.0) - size) * sum;
  return right_angle - hn::Xor(arc_sine, hn::Xor(cosine, size));
}

HWY_INLINE Floats rounded(Doubles low, Doubles high, double factor) {
  const hn::Half<FloatTag> half;
  return hn::Combine(d, hn::DemoteTo(half, high * hn::Set(dd, factor)),
                     hn::DemoteTo(half, low * hn::Set(dd, factor)));
}

/// Replaces cosines by (float)acos((double)c), with c clamped to −1…1. Where the estimate's whole
/// range of error rounds to one float, that is the answer (Ziv, 1991). The C library decides the
/// rest, about one in a thousand.
HWY_INLINE void cosines_to_angles(float* HWY_RESTRICT values) {
  const Floats cosine = hn::LoadU(d, values), tail = arc_cosine_tail(cosine);
  const Doubles low = arc_cosine(hn::PromoteLowerTo(dd, cosine), hn::PromoteLowerTo(dd, tail));
  const Doubles high = arc_cosine(hn::PromoteUpperTo(dd, cosine), hn::PromoteUpperTo(dd, tail));
  const Floats least = rounded(low, high, 1 - 0x1p-34), most = rounded(low, high, 1 + 0x1p-34);
  if (HWY_LIKELY(hn::AllFalse(d, hn::Not(least == most)))) return hn::StoreU(least, d, values);

  hn::StoreU(hn::IfThenElse(least == most, least, cosine), d, values);
  for (uint64_t open = hn::BitsFromMask(d, hn::Not(least == most)); open; open &= open - 1) {
    float& value = values[std::countr_zero(open)];
    value = static_cast<float>(std::acos(static_cast<double>(std::clamp(value, -1.0f, 1.0f))));
  }
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
