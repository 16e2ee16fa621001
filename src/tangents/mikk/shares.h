#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "moulage/tangents/mikk/triangles.h"

namespace moulage::mikk {

/// What is known of a triangle's corner. ORed over a vertex, these say whether it is an easy one.
namespace flag {
/// For each axis of the projected tangent and bitangent, whether it leans far along it (bits 0–5)
/// or far against it (bits 6–11). Two unit vectors can be opposite only if some axis has both.
inline constexpr int leanings = 6;
inline constexpr uint32_t all_leanings = (1 << 2 * leanings) - 1;
inline constexpr uint32_t positive = 1 << 12;
inline constexpr uint32_t negative = 1 << 13;
inline constexpr uint32_t sign = positive | negative;
inline constexpr uint32_t wildcard = 1 << 14;   ///< It has no sign until a group gives it one
inline constexpr uint32_t set_aside = 1 << 15;  ///< Two positions are equal, and it has no sign
/// Always set, so that the flags read as an ordinary float and can ride along in vector sums.
inline constexpr uint32_t filler = std::bit_cast<uint32_t>(1.0f);

[[nodiscard]] constexpr bool may_oppose(uint32_t flags) {
  return (flags & flags >> leanings & all_leanings >> leanings) != 0;
}
}  // namespace flag

/// Four floats for each corner of each triangle. They hold first the corner's share of its group's
/// sum (its projected tangent times its angle) and its flags, and in the end its tangent and sign.
/// For triangles this is the caller's output, so the largest array of all costs no memory.
struct Shares {
  float* values;

  float* operator[](size_t corner) const { return values + 4 * corner; }
  [[nodiscard]] uint32_t flags(size_t corner) const {
    return std::bit_cast<uint32_t>(values[4 * corner + 3]);
  }
  void set_triangle_sign(size_t triangle, uint32_t sign) const {
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner)
      values[4 * corner + 3] = std::bit_cast<float>((flags(corner) & ~flag::sign) | sign);
  }
};

/// Writes the shares of the triangles [begin, end), and returns those that are wildcards.
[[nodiscard]] std::vector<uint32_t> write_shares(const Triangles& triangles, uint32_t begin,
                                                 uint32_t end, Shares shares);

}  // namespace moulage::mikk
