#include "moulage/core/camera.h"

#include "moulage/core/portable_math.h"

namespace moulage {

Mat3 Camera::axes() const {
  const Vec3 back = position == target ? Vec3(0, 0, 1) : normalized(position - target);
  Vec3 right = normalized(cross(up, back));
  // Looking along `up`: from above, −Z is at the top of the picture.
  if (right == Vec3(0)) right = normalized(cross(Vec3(0, 0, -back.y), back));
  if (right == Vec3(0)) right = perpendicular(back);
  return {right, cross(back, right), back};
}

double Camera::half_height(double depth) const {
  const auto [sine, cosine] = portable::sin_cos_degrees(fov / 2);
  return (orthographic ? distance(position, target) : depth) * sine / cosine;
}

Ray Camera::ray(Vec2 pixel, Vec2 size) const {
  const Mat3 frame = axes();
  const Vec2 offset = (2.0 * pixel - size) / size.y * half_height(1);
  const Vec3 across = frame[0] * offset.x - frame[1] * offset.y;
  if (orthographic) return {position + across, -frame[2]};
  return {position, normalized(across - frame[2])};
}

Vec3 Camera::project(const Vec3& point, Vec2 size) const {
  const Vec3 seen = (point - position) * axes();
  const Vec2 offset = Vec2(seen.x, -seen.y) / half_height(-seen.z);
  return {(offset * size.y + size) / 2.0, -seen.z};
}

double Camera::pixel_size(const Vec3& point, Vec2 size) const {
  return 2 * half_height(dot(position - point, axes()[2])) / size.y;
}

}  // namespace moulage
