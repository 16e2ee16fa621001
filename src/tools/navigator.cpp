#include "moulage/tools/navigator.h"

#include <algorithm>

namespace moulage::tools {
namespace {

constexpr double degrees_a_pixel = 0.35;
constexpr double nearest = 1e-5, farthest = 1e7;  // From the camera to its target, m

}  // namespace

Mat3 Navigator::axes() const { return Mat3(Pose{.rotation = {yaw_, -pitch_, 0}}.matrix()); }

Camera Navigator::camera() const {
  const Mat3 frame = axes();
  return {.position = target_ + frame[2] * distance_,
          .target = target_,
          .up = frame[1],
          .orthographic = orthographic};
}

std::optional<Vec2> Navigator::pixel_of(const Vec3& point) const {
  const Vec3 seen = camera().project(point, size);
  return seen.z > 1e-3 * distance_ ? std::optional(Vec2(seen)) : std::nullopt;
}

Vec3 Navigator::point_under(Vec2 pixel, const Vec3& beside) const {
  const Ray through = ray(pixel);
  const Vec3 back = axes()[2];
  return through.origin +
         through.direction * (dot(beside - through.origin, back) / dot(through.direction, back));
}

void Navigator::orbit(Vec2 pixels, const Vec3& pivot) {
  const Vec3 seen = (target_ - pivot) * axes();
  look_from(yaw_ - pixels.x * degrees_a_pixel, pitch_ + pixels.y * degrees_a_pixel);
  target_ = pivot + axes() * seen;
}

void Navigator::pan(Vec2 pixels, const Vec3& pivot) {
  target_ += axes() * Vec3(-pixels.x, pixels.y, 0) * camera().pixel_size(pivot, size);
}

void Navigator::zoom(double factor, const Vec3& pivot) {
  const double scale = std::clamp(distance_ / factor, nearest, farthest) / distance_;
  target_ = pivot + (target_ - pivot) * scale;
  distance_ *= scale;
}

void Navigator::frame(const Box& box) {
  if (box.empty()) return;
  target_ = box.center();
  Camera lens;
  const Vec2 slope = 0.88 * lens.half_height(1) * Vec2(size.x / size.y, 1);
  const Box seen = transform_box(Mat4(transpose(axes())), {box.min - target_, box.max - target_});
  const Vec2 away = Vec2(seen.max) / slope;
  const double fitting = std::max({away.x, away.y, seen.max.z}) + seen.max.z / 2;
  if (fitting > 0) distance_ = std::clamp(fitting, nearest, farthest);
}

void Navigator::look_from(double yaw, double pitch) {
  yaw_ = std::remainder(yaw, 360);
  pitch_ = std::clamp(pitch, -90.0, 90.0);
}

void Navigator::look_from(const Vec3& axis) {
  look_from(axis.z < 0 ? 180 : 90 * axis.x, 90 * axis.y);
}

void Navigator::look_through(const Camera& camera) {
  const Mat3 frame = camera.axes();
  constexpr double degrees = 180 / pi;
  look_from(degrees * std::atan2(-frame[0].z, frame[0].x),
            degrees * std::atan2(frame[2].y, std::hypot(frame[2].x, frame[2].z)));
  target_ = camera.target;
  const double height = camera.half_height(distance(camera.position, camera.target));
  distance_ = std::clamp(height / Camera().half_height(1), nearest, farthest);
  orthographic = camera.orthographic;
}

}  // namespace moulage::tools
