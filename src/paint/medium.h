#pragma once

#include <optional>

#include "moulage/paint/dab.h"
#include "moulage/spatial/queries.h"

namespace moulage::paint {

/// A point of a surface, in the world.
struct Place {
  Vec3 position{0};
  Vec3 normal{0};
  uint32_t triangle = 0;  ///< As the Medium numbers them
};

/// Which parts of a surface around a place a dab may touch.
struct Facing {
  Vec3 normal{0};      ///< At the place
  Vec3 toward_eye{0};  ///< Negated if the eye sees the back, and zero if there is none

  /// A dab turns a right angle, as at a box's edge, but not much more.
  [[nodiscard]] bool admits(const Vec3& other) const {
    return dot(other, normal) >= -0.25 && dot(other, toward_eye) >= 0;
  }
  bool operator==(const Facing&) const = default;
};

/// What holds the paint of a stroke on a mesh: a texture, or the vertices.
class Medium {
 public:
  virtual ~Medium() = default;

  [[nodiscard]] virtual Place place_of(const SurfaceHit& hit) = 0;
  /// The place nearest to a point, if that is quickly found from one close by.
  [[nodiscard]] virtual std::optional<Place> walk(const Place& /*from*/, const Vec3& /*point*/) {
    return {};
  }
  /// The longer side of a texel there, or 0.
  [[nodiscard]] virtual double texel_at(const Place& /*place*/) { return 0; }
  /// `strand` tells a symmetric stroke's copies apart.
  virtual void add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) = 0;
};

}  // namespace moulage::paint
