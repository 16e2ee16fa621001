#pragma once

#include "moulage/core/math.h"

namespace moulage {

/// A view of the world, for pictures and for strokes given in pixels.
struct Camera {
  Vec3 position{0, 0, 3};
  Vec3 target{0};
  Vec3 up{0, 1, 0};
  double fov = 35;  ///< Vertical field of view, in degrees
  /// Rays are parallel, and the picture is as tall as the perspective one is at the target.
  bool orthographic = false;

  /// The camera's right, up and backward axes, as columns. Any `up` gives a valid frame.
  [[nodiscard]] Mat3 axes() const;
  /// Half the picture's height in world units, at `depth` in front of the camera.
  [[nodiscard]] double half_height(double depth) const;
  /// The ray of unit direction through a point of a picture of `size` pixels, (0, 0) at top left.
  [[nodiscard]] Ray ray(Vec2 pixel, Vec2 size) const;
  /// Where a point falls in that picture, and as z its depth in front of the camera.
  [[nodiscard]] Vec3 project(const Vec3& point, Vec2 size) const;
  /// The world size of one pixel at a point.
  [[nodiscard]] double pixel_size(const Vec3& point, Vec2 size) const;
};

}  // namespace moulage
