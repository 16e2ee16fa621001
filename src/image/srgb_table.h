#pragma once

#include <algorithm>
#include <array>

#include "moulage/core/color.h"

namespace moulage {

/// srgb_from_linear() from a table, to within a 16-bit step but for the darkest few values.
[[nodiscard]] inline float srgb_of(float linear) {
  constexpr int steps = 4096;
  static const auto table = [] {
    std::array<float, steps + 2> values;
    for (int i = 0; i < steps + 2; ++i)
      values[i] = srgb_from_linear(double{1} * i * i / steps / steps);
    return values;
  }();
  const float at = std::sqrt(linear > 0 ? std::min(linear, 1.0F) : 0) * steps;
  const int below = static_cast<int>(at);
  return table[below] + (table[below + 1] - table[below]) * (at - static_cast<float>(below));
}

}  // namespace moulage
