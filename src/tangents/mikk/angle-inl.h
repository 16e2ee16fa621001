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
#include <span>

#include "moulage/tangents/mikk/frames-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {

inline constexpr hn::Repartition<double, FloatTag> dd;
using Doubles = hn::Vec<hn::Repartition<double, FloatTag>>;

/// acos |c| = √(1 − |c|) · P(|c| − ½), where P is a least-squares fit of degree 11. The result is
/// good to one part in 2³⁴. P's terms are data, since V8 would rebuild constants at every use.
struct ArcCosine {
  /// The highest eight, which are small enough to be summed in floats, at twice the lanes.
  Floats small_terms[8] = {hn::Set(d, -0.00014193045f), hn::Set(d, 0.00023782905f),
                           hn::Set(d, -0.00030669614f), hn::Set(d, 0.000550753f),
                           hn::Set(d, -0.0010339954f),  hn::Set(d, 0.0019341859f),
                           hn::Set(d, -0.003757062f),   hn::Set(d, 0.007712734f)};
  Doubles large_terms[4] = {hn::Set(dd, -0.01719309121610526), hn::Set(dd, 0.044117256155556756),
                            hn::Set(dd, -0.15203218243197875), hn::Set(dd, 1.4809609793751253)};
  Doubles half = hn::Set(dd, 0.5), one = hn::Set(dd, 1.0);
  Doubles right_angle = hn::Set(dd, std::numbers::pi / 2);

  [[nodiscard]] HWY_INLINE Floats sum_small_terms(Floats cosine) const {
    const Floats t = hn::Abs(cosine) - hn::Set(d, 0.5f);
    Floats sum = small_terms[0];
    HWY_UNROLL(7)
    for (int k = 1; k < 8; ++k) sum = sum * t + small_terms[k];
    return sum;
  }

  [[nodiscard]] HWY_INLINE Doubles estimate(Doubles cosine, Doubles sum) const {
    const Doubles size = hn::Abs(cosine), t = size - half;
    HWY_UNROLL(4)
    for (const Doubles& term : large_terms) sum = sum * t + term;
    const Doubles arc_sine = right_angle - hn::Sqrt(one - size) * sum;
    return right_angle - hn::Xor(arc_sine, hn::Xor(cosine, size));
  }
};

inline HWY_NOINLINE void ask_the_c_library(const float* cosines, uint64_t which, float* angles) {
  for (; which; which &= which - 1) {
    const int lane = std::countr_zero(which);
    angles[lane] = static_cast<float>(std::acos(double{std::clamp(cosines[lane], -1.0f, 1.0f)}));
  }
}

/// Writes (float)acos((double)c) for whole vectors of cosines, each clamped to −1…1. Unless an
/// estimate is too near halfway between two floats, it rounds to the answer (Ziv, 1991). The C
/// library decides the rest, one in five hundred.
inline HWY_NOINLINE void write_angles(const ArcCosine& fit, std::span<const float> cosines,
                                      float* HWY_RESTRICT angles) {
  for (size_t i = 0; i < cosines.size(); i += lanes)
    hn::StoreU(fit.sum_small_terms(hn::LoadU(d, &cosines[i])), d, angles + i);

  const hn::Half<FloatTag> half;
  for (size_t i = 0; i < cosines.size(); i += lanes) {
    const auto estimate = [&](size_t at) HWY_ATTR {
      return fit.estimate(hn::PromoteTo(dd, hn::LoadU(half, &cosines[at])),
                          hn::PromoteTo(dd, hn::LoadU(half, angles + at)));
    };
    const Doubles low = estimate(i), high = estimate(i + lanes / 2);
    const Floats angle = hn::Combine(d, hn::DemoteTo(half, high), hn::DemoteTo(half, low));
    hn::StoreU(angle, d, angles + i);

    // Rounding drops 29 bits, and the estimate is off by at most 2¹⁹ of the lowest.
    const Words dropped = hn::ConcatEven(du, hn::BitCast(du, high), hn::BitCast(du, low));
    const Words from_halfway = hn::ShiftLeft<3>(dropped + hn::Set(du, (1 << 28) + (1 << 19)));
    const auto near = hn::ShiftRight<23>(from_halfway) == hn::Zero(du);
    const Mask open = hn::Or(hn::RebindMask(d, near), hn::IsNaN(angle));
    if (HWY_UNLIKELY(!hn::AllFalse(d, open)))
      ask_the_c_library(&cosines[i], hn::BitsFromMask(d, open), angles + i);
  }
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
