#pragma once

#include <span>
#include <vector>

#include "moulage/core/function_ref.h"
#include "moulage/core/math.h"

namespace moulage::cloth {

struct Bisection {
  std::vector<uint32_t> order;  ///< The points' indices, part by part, rising within each part
  std::vector<uint32_t> ends;   ///< Where each part ends
};

/// Cuts points in two across their longest extent, again and again. first_share(n) says how many of
/// n points go to the first side; 0 leaves them as one part.
[[nodiscard]] Bisection bisect(std::span<const Vec3f> points,
                               FunctionRef<size_t(size_t)> first_share);

}  // namespace moulage::cloth
