#pragma once

#include <optional>
#include <string_view>

#include "moulage/core/math.h"

namespace moulage {

/// A colour as people write it: sRGB in 0…1, not premultiplied.
struct Color {
  double r = 0, g = 0, b = 0, a = 1;

  /// In linear light, as glTF's factors and vertex colours are.
  [[nodiscard]] Vec4 linear() const;
  bool operator==(const Color&) const = default;
};

/// Reads "#rrggbb" or "#rrggbbaa", in either letter case.
[[nodiscard]] std::optional<Color> parse_color(std::string_view hex);

[[nodiscard]] double linear_from_srgb(double value);
[[nodiscard]] double srgb_from_linear(double value);

}  // namespace moulage
