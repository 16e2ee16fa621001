#pragma once

#include <optional>

#include "moulage/core/camera.h"

namespace moulage::tools {

/// A camera on a turntable, so the horizon stays level, and the picture that it makes.
class Navigator {
 public:
  Vec2 size{1280, 720};  ///< Of the picture, in whole pixels
  bool orthographic = false;

  [[nodiscard]] Camera camera() const;
  [[nodiscard]] Ray ray(Vec2 pixel) const { return camera().ray(pixel, size); }
  /// Where a point falls in the picture, unless it is behind the camera.
  [[nodiscard]] std::optional<Vec2> pixel_of(const Vec3& point) const;
  /// The point under a pixel that is as far ahead of the camera as `beside`.
  [[nodiscard]] Vec3 point_under(Vec2 pixel, const Vec3& beside) const;

  // Each of these keeps `pivot` under the pointer.
  void orbit(Vec2 pixels, const Vec3& pivot);
  void pan(Vec2 pixels, const Vec3& pivot);
  /// Above 1 goes nearer.
  void zoom(double factor, const Vec3& pivot);

  /// Keeps the direction, and fits the box in the picture.
  void frame(const Box& box);
  /// Degrees from the front (+Z) towards +X, and above the horizon.
  void look_from(double yaw, double pitch);
  /// From the end of one of the world's axes.
  void look_from(const Vec3& axis);

  /// As near to that view as a level horizon and our own lens allow.
  void look_through(const Camera& camera);

  bool operator==(const Navigator&) const = default;

 private:
  [[nodiscard]] Mat3 axes() const;

  Vec3 target_{0, 0.5, 0};
  double distance_ = 5;
  double yaw_ = 25;
  double pitch_ = 15;
};

}  // namespace moulage::tools
