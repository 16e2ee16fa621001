#pragma once

#include <array>
#include <glm/mat2x2.hpp>
#include <optional>
#include <vector>

#include "moulage/core/math.h"
#include "moulage/paint/brush.h"

/// Texel space has (0, 0) at the top left corner of the image, so the middle of the first texel is
/// (0.5, 0.5).
namespace moulage::paint {

using Mat2 = glm::dmat2;

/// The texels from `first` to `last`, both included.
struct TexelRect {
  glm::ivec2 first{std::numeric_limits<int>::max()};
  glm::ivec2 last{std::numeric_limits<int>::min()};

  /// The texels whose middles lie in a box of texel space.
  [[nodiscard]] static TexelRect within(Vec2 low, Vec2 high);
  [[nodiscard]] bool empty() const { return first.x > last.x || first.y > last.y; }
  [[nodiscard]] TexelRect clipped(const TexelRect& to) const {
    return {max(first, to.first), min(last, to.last)};
  }
  void add(const TexelRect& other) { *this = {min(first, other.first), max(last, other.last)}; }
};

/// A dab is a ball, and a patch is where it meets one flat piece of surface: an ellipse of texels.
struct Patch {
  Vec2 center{0};          ///< In texel space: the point of the plane that is nearest the dab
  Mat2 radii_from_texels;  ///< Takes an offset from there to lengths in the plane, in radii
  double height = 0;       ///< Of the dab above the plane, in radii
  TexelRect bounds;
  /// For a piece with borders: a texel counts where dot(edge, (x, y, 1)) ≥ 0 for all three.
  std::optional<std::array<Vec3, 3>> edges;
};

/// One touch of a brush.
struct Dab {
  double radius = 0;  ///< In the surface's unit
  double flow = 0;
  double solid = 0;  ///< The dab is at full flow this many radii out,
  double reach = 0;  ///< and has faded to nothing at this many.
  std::vector<Patch> patches;

  /// Without patches, for a surface whose texels have the shape `lengths_from_texels`.
  Dab(const Brush& brush, double pressure, const Mat2& lengths_from_texels);

  /// Its patch on a plane that lies `height` from its centre. The bounds may be empty.
  [[nodiscard]] Patch patch(Vec2 center, const Mat2& lengths_from_texels, double height) const;
};

/// The shape of a texel on a surface where one texel across and one down are those steps in space.
[[nodiscard]] Mat2 texel_shape(const Vec3& across, const Vec3& down);

/// A dab on a flat image. It is round once texels are given that shape.
[[nodiscard]] Dab flat_dab(const Brush& brush, Vec2 center, double pressure = 1,
                           const Mat2& lengths_from_texels = Mat2(1));

}  // namespace moulage::paint
