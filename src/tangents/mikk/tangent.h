#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "moulage/tangents/mikk/vertex-inl.h"

namespace moulage::mikk {

// Code that works on one vertex at a time gains nothing from wider vectors than the baseline's.
using namespace HWY_NAMESPACE;

/// What a corner in no group gets.
inline constexpr float default_tangent[4] = {1, 0, 0, -1};

/// The tangent for a sum: x, y and z at unit length, unless they are zero, and then w.
HWY_INLINE Four finish_tangent(Four sum, float w) {
  const Four squares = sum * sum;
  const float square = hn::GetLane(squares + hn::Broadcast<1>(squares) + hn::Broadcast<2>(squares));
  Four tangent = hn::Set(d4, 1 / std::sqrt(square)) * sum;
  if (HWY_UNLIKELY(!(square > 0 && square <= FLT_MAX))) {
    const auto significant = hn::And(hn::FirstN(d4, 3), hn::Abs(sum) > hn::Set(d4, FLT_MIN));
    if (hn::AllFalse(d4, significant)) tangent = sum;
    // The other bits of a NaN differ from one processor to another.
    tangent = hn::IfThenElse(hn::IsNaN(tangent),
                             hn::Set(d4, std::numeric_limits<float>::quiet_NaN()), tangent);
  }
  return hn::InsertLane(tangent, 3, w);
}

}  // namespace moulage::mikk
