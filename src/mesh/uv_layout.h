#pragma once

#include <array>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

/// How a mesh of triangles lies in an image, by its first UV set, which it must have.
namespace moulage {

/// How many times one triangle may repeat the image along u or v and still hold paint.
inline constexpr int most_uv_repeats = 8;

/// A triangle in texel space, where the middle of the first texel is (0.5, 0.5).
struct UvTriangle {
  std::array<Vec2, 3> corners;

  UvTriangle() = default;
  UvTriangle(const Mesh& triangles, const Attribute& uvs, size_t index, Vec2 image_size);

  [[nodiscard]] Vec2 low() const { return min(min(corners[0], corners[1]), corners[2]); }
  [[nodiscard]] Vec2 high() const { return max(max(corners[0], corners[1]), corners[2]); }
  /// Twice its signed area.
  [[nodiscard]] double turn() const;
  [[nodiscard]] bool has_area() const { return std::isfinite(turn()) && std::abs(turn()) > 1e-9; }
  /// A point is in it, or within `margin` of it along both x and y, where dot(edge, (x, y, 1)) ≥ 0
  /// for all three.
  [[nodiscard]] std::array<Vec3, 3> edges(double margin) const;
};

/// For each texel, row by row, 1 if its middle is within `margin` texels of a triangle. UVs outside
/// 0…1 repeat the image.
[[nodiscard]] std::vector<uint8_t> uv_coverage(const Mesh& triangles, glm::ivec2 size,
                                               double margin, const Context& context);

/// The mean length of surface that one unit of u, and one of v, covers.
[[nodiscard]] Vec2 length_per_uv(const Mesh& triangles);

}  // namespace moulage
