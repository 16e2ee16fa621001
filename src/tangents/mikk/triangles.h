#pragma once

#include <array>
#include <cstdint>

#include "moulage/tangents/tangents.h"

namespace moulage::mikk {

/// The input seen as triangles. Quad q is triangles 2q and 2q + 1.
struct Triangles {
  TangentInput input;
  const uint8_t* splits = nullptr;  ///< For quads: 0 where the diagonal is 0–2, and 1 where 1–3

  [[nodiscard]] size_t count() const { return input.corner_count() / (splits ? 2 : 3); }
  [[nodiscard]] uint32_t face_of(uint32_t triangle) const {
    return splits ? triangle / 2 : triangle;
  }

  /// A triangle's corners, as the input numbers them.
  [[nodiscard]] std::array<uint32_t, 3> corners(uint32_t triangle) const {
    if (!splits) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
    const uint32_t first = triangle / 2 * 4, split = splits[triangle / 2];
    if (triangle % 2 == 0) return {first, first + 1, first + 2 + split};
    return {first + split, first + 2, first + 3};
  }

  [[nodiscard]] std::array<uint32_t, 3> vertices(uint32_t triangle) const {
    const std::array<uint32_t, 3> at = corners(triangle);
    if (!input.indices) return at;
    const uint32_t* indices = input.indices->data();
    return {indices[at[0]], indices[at[1]], indices[at[2]]};
  }
};

}  // namespace moulage::mikk
