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
  /// Barycentric, for a point of its plane.
  [[nodiscard]] Vec3 weights(Vec2 point) const;
  /// A point is in it, or within `margin` of it along both x and y, where dot(edge, (x, y, 1)) ≥ 0
  /// for all three.
  [[nodiscard]] std::array<Vec3, 3> edges(double margin) const;
};

/// The texels of one row whose middles are in a triangle, with both ends included.
struct UvRun {
  size_t index;
  const UvTriangle& triangle;  ///< Moved to the repeat of the image that the run is in
  int y, first_x, last_x;
};

inline constexpr int uv_band_height = 64;

/// Calls `visit` for each run of each triangle, widened by `margin` texels. UVs outside 0…1 repeat
/// the image. Threads take bands of uv_band_height rows, and within one the triangles come in
/// order.
void for_each_uv_run(const Mesh& triangles, glm::ivec2 size, double margin, const Context& context,
                     FunctionRef<void(const UvRun&)> visit);

/// For each texel, row by row, 1 if it is in such a run.
[[nodiscard]] std::vector<uint8_t> uv_coverage(const Mesh& triangles, glm::ivec2 size,
                                               double margin, const Context& context);

/// The mean length of surface that one unit of u, and one of v, covers.
[[nodiscard]] Vec2 length_per_uv(const Mesh& triangles);

}  // namespace moulage
