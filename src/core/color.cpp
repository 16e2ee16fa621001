#include "moulage/core/color.h"

#include <charconv>
#include <cstdint>

#include "moulage/core/portable_math.h"

namespace moulage {

Vec4 Color::linear() const {
  return {linear_from_srgb(r), linear_from_srgb(g), linear_from_srgb(b), a};
}

std::optional<Color> parse_color(std::string_view hex) {
  if (!hex.starts_with('#') || (hex.size() != 7 && hex.size() != 9)) return std::nullopt;
  uint32_t bits = 0;
  const char* end = hex.data() + hex.size();
  if (std::from_chars(hex.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
  if (hex.size() == 7) bits = bits << 8 | 0xff;
  const auto channel = [&](int shift) { return ((bits >> shift) & 0xff) / 255.0; };
  return Color{channel(24), channel(16), channel(8), channel(0)};
}

double linear_from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : portable::pow((value + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * portable::pow(value, 1 / 2.4) - 0.055;
}

}  // namespace moulage
