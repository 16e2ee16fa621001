#pragma once

#include <algorithm>
#include <array>
#include <glm/mat2x2.hpp>

#include "moulage/paint/brush.h"

/// Texel space has (0, 0) at the top left corner of the image, so the middle of the first texel is
/// (0.5, 0.5). Nib space has a dab's centre at its origin, and its rim at 1 along each axis: to the
/// right, down, and out of the surface.
namespace moulage::paint {

using Mat2 = glm::dmat2;

/// Paint runs this many texels past a triangle's border, since bilinear filtering reads them.
inline constexpr double paint_margin = 1;

/// The texels from `first` to `last`, both included.
struct TexelRect {
  glm::ivec2 first{0};
  glm::ivec2 last{-1};

  /// The texels of the largest image whose middles lie in a box of texel space.
  [[nodiscard]] static TexelRect within(Vec2 low, Vec2 high) {
    // Truncation rounds down once the numbers are positive, and costs less than floor().
    constexpr double side = max_image_side;
    if (!(low.x <= high.x && low.y <= high.y)) return {};
    return {max_image_side - glm::ivec2(clamp(side + 0.5 - low, 0.0, side)),
            glm::ivec2(clamp(high + 0.5, 0.0, side)) - 1};
  }
  [[nodiscard]] bool empty() const { return first.x > last.x || first.y > last.y; }
  [[nodiscard]] TexelRect clipped(const TexelRect& to) const {
    return {max(first, to.first), min(last, to.last)};
  }
  /// Neither may be empty.
  [[nodiscard]] TexelRect joined(const TexelRect& with) const {
    return {min(first, with.first), max(last, with.last)};
  }
};

/// How much a dab covers at each point of nib space.
struct Nib {
  float flow = 0;
  float edge = 1;                ///< It has faded to nothing this far out,
  float per_fade = 1;            ///< over the inverse of this distance.
  const Picture* tip = nullptr;  ///< In place of that fade
};

struct PlaceMap;

/// Where a dab meets one flat piece of surface. Texels are counted from the first of its bounds, so
/// floats suffice on the largest image.
///
/// Or where it meets the surface of a map. Then `start` is the map's origin, and `across`, `down`
/// and `out` are its axes.
struct Patch {
  Nib nib;
  TexelRect bounds;
  Vec3f start{0};  ///< The first texel, in nib space
  Vec3f across{0};
  Vec3f down{0};
  Vec3f out{0};
  /// For a piece with borders: a texel counts where dot(edge, (x, y, 1)) ≥ 0 for all three.
  std::array<Vec3f, 3> edges{};
  PlaceMap* map = nullptr;
  uint32_t faces = 0;    ///< How many the map had at the time of this dab
  bool is_ball = false;  ///< The axes of the map are those of the nib, but for one scale
  bool has_edges = false;
  bool ends_dab = true;  ///< In a tile's list: the next patch is another dab's
};

/// How a pen is held.
struct Grip {
  double pressure = 1;
  double lean = 0;

  bool operator==(const Grip&) const = default;
};

/// The brush's radius when it is held so.
[[nodiscard]] double radius_of(const Brush& brush, const Grip& grip);

/// One touch of a brush, wherever it lands.
struct Dab {
  double reach = 0;    ///< Nothing further from its centre is touched
  double spacing = 0;  ///< To the next
  double texels = 0;   ///< Across it
  Nib nib;
  Mat3 nib_from_world{1};
  bool is_ball = false;  ///< That is only a scale

  /// `scale` multiplies the brush's radius, and `texel` is the longer side of a texel under it. The
  /// columns of `axes` point right, down and out of the surface.
  Dab(const Brush& brush, const Grip& grip, double scale, double texel, const Mat3& axes);

  /// Its patch on a plane, where `offset` leads from its centre to the middle of the first texel,
  /// and `across` and `down` to the next ones.
  [[nodiscard]] Patch patch(const TexelRect& bounds, const Vec3& offset, const Vec3& across,
                            const Vec3& down) const {
    return {nib, bounds, nib_from_world * offset, nib_from_world * across, nib_from_world * down};
  }
};

/// The shape of a texel on a surface where one texel across and one down are those steps in space.
[[nodiscard]] Mat2 texel_shape(const Vec3& across, const Vec3& down);

/// A dab for a flat image. It is round once texels are given that shape.
class FlatDab {
 public:
  /// `turn` turns or mirrors the nib.
  FlatDab(const Brush& brush, const Grip& grip = {}, const Mat2& lengths_from_texels = Mat2(1),
          const Mat2& turn = Mat2(1));

  [[nodiscard]] const Dab& dab() const { return dab_; }
  [[nodiscard]] Patch at(Vec2 center) const {
    Patch patch = centered_;
    patch.bounds = TexelRect::within(center - extent_, center + extent_);
    patch.start = {nib_from_texels_ * (Vec2(patch.bounds.first) + 0.5 - center), 0};
    return patch;
  }

 private:
  Dab dab_;
  Patch centered_;
  Mat2 nib_from_texels_;
  Vec2 extent_;
};

}  // namespace moulage::paint
