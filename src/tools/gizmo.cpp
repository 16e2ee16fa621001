#include "moulage/tools/gizmo.h"

#include <algorithm>
#include <span>

namespace moulage::tools {
namespace {

constexpr double handle_pixels = 88;
constexpr double grab_pixels = 9;
constexpr double degrees = 180 / pi;

double distance_to_line(Vec2 pixel, std::span<const Vec2> line) {
  double least = line.empty() ? infinity : distance(pixel, line[0]);
  for (size_t i = 1; i < line.size(); ++i) {
    const Vec2 along = line[i] - line[i - 1];
    const double t = dot(pixel - line[i - 1], along) / std::max(1e-9, dot(along, along));
    least = std::min(least, distance(pixel, line[i - 1] + along * std::clamp(t, 0.0, 1.0)));
  }
  return least;
}

Vec3 turned(const Vec3& vector, const Vec3& axis, double radians) {
  const Vec3 along = axis * dot(axis, vector);
  return along + (vector - along) * std::cos(radians) + cross(axis, vector) * std::sin(radians);
}

}  // namespace

Pose pose_of(const Mat4& matrix) {
  Mat3 axes(matrix);
  Pose pose{.position = matrix[3], .scale = {length(axes[0]), length(axes[1]), length(axes[2])}};
  if (determinant(axes) < 0) pose.scale.x = -pose.scale.x;
  for (int axis = 0; axis < 3; ++axis) axes[axis] = normalized(axes[axis] * pose.scale[axis]);
  const double level = std::hypot(axes[2].x, axes[2].z), pitch = std::atan2(-axes[2].y, level);
  // Pitched straight up or down, yaw and roll turn about one axis, and yaw takes it all.
  pose.rotation = degrees * (level < 1e-9 ? Vec3(std::atan2(-axes[0].z, axes[0].x), pitch, 0)
                                          : Vec3(std::atan2(axes[2].x, axes[2].z), pitch,
                                                 std::atan2(axes[0].y, axes[1].y)));
  return pose;
}

class Gizmo::Drag final : public Gesture {
 public:
  Drag(const Gizmo& gizmo, Subject subject, int handle, Vec2 press, bool snaps)
      : gizmo_(gizmo),
        subject_(std::move(subject)),
        pose_(pose_of(gizmo.parent_from_object_)),
        handle_(handle),
        press_(press),
        snaps_(snaps) {}

  void move_to(const Pointer& pointer) override {
    has_moved_ |= distance(pointer.position, press_) > click_slack;
    if (!has_moved_) return;
    const bool snaps = snaps_ != pointer.ctrl;
    switch (gizmo_.transform_) {
      case Transform::Move: pose_.position = position(pointer.position, snaps); break;
      case Transform::Rotate: pose_.rotation = rotation(pointer.position, snaps); break;
      case Transform::Scale: pose_.scale = scale(pointer.position, snaps); break;
    }
    subject_.preview(pose_);
  }
  void finish() override { subject_.commit(); }
  void cancel() override { subject_.cancel(); }

  void draw(Overlay& overlay) const override {
    Gizmo(pose_.matrix(), gizmo_.world_from_parent_, gizmo_.transform_, gizmo_.view_)
        .draw(handle_, overlay);
  }

 private:
  /// How far along the handle's axis a pixel's ray passes nearest.
  [[nodiscard]] double along_axis(Vec2 pixel) const {
    const Ray ray = gizmo_.view_.ray(pixel);
    const Vec3 axis = gizmo_.direction(handle_);
    const Vec3 across = axis - ray.direction * dot(axis, ray.direction);
    return dot(ray.origin - gizmo_.origin_, across) / std::max(1e-3, dot(across, across));
  }

  [[nodiscard]] Vec3 position(Vec2 pixel, bool snaps) const {
    const Navigator& view = gizmo_.view_;
    Vec3 place = gizmo_.origin_;
    place += handle_ == free_handle
                 ? view.point_under(pixel, place) - view.point_under(press_, place)
                 : gizmo_.direction(handle_) * (along_axis(pixel) - along_axis(press_));
    for (int axis = 0; snaps && axis < 3; ++axis) {
      if (handle_ == axis || handle_ == free_handle)
        place[axis] = std::round(place[axis] * 10) / 10;
    }
    return tidy(transform_point(inverse(gizmo_.world_from_parent_), place));
  }

  [[nodiscard]] Vec3 rotation(Vec2 pixel, bool snaps) const {
    const Navigator& view = gizmo_.view_;
    const Vec3 axis = gizmo_.direction(handle_);
    const Vec2 center = view.pixel_of(gizmo_.origin_).value_or(press_);
    const Vec2 from = press_ - center, to = pixel - center;
    double angle = std::atan2(from.y * to.x - from.x * to.y, dot(from, to));
    if (dot(axis, view.ray(center).direction) > 0) angle = -angle;
    if (snaps) angle = std::round(angle * degrees / 15) * 15 / degrees;

    const Mat3 parent(gizmo_.world_from_parent_);
    if (determinant(parent) < 0) angle = -angle;
    const Vec3 in_parent = normalized(inverse(parent) * axis);
    Mat4 matrix = gizmo_.parent_from_object_;
    for (int i = 0; i < 3; ++i) matrix[i] = {turned(matrix[i], in_parent, angle), 0};
    return tidy(pose_of(matrix).rotation);
  }

  [[nodiscard]] Vec3 scale(Vec2 pixel, bool snaps) const {
    double factor = handle_ == free_handle
                        ? std::exp(dot(pixel - press_, Vec2(1, -1)) / 200)
                        : 1 + (along_axis(pixel) - along_axis(press_)) / gizmo_.reach_;
    factor = snaps ? std::max(0.1, std::round(factor * 10) / 10) : std::max(0.01, factor);
    Vec3 factors(handle_ == free_handle ? factor : 1);
    if (handle_ != free_handle) factors[handle_] = factor;
    return pose_of(gizmo_.parent_from_object_).scale * factors;
  }

  Gizmo gizmo_;  ///< As it was at the press
  Subject subject_;
  Pose pose_;
  int handle_;
  Vec2 press_;
  bool snaps_;
  bool has_moved_ = false;
};

Gizmo::Gizmo(const Mat4& parent_from_object, const Mat4& world_from_parent, Transform transform,
             const Navigator& view)
    : transform_(transform),
      view_(view),
      parent_from_object_(parent_from_object),
      world_from_parent_(world_from_parent),
      origin_(world_from_parent * parent_from_object[3]),
      reach_(handle_pixels * view.camera().pixel_size(origin_, view.size)) {}

Vec3 Gizmo::direction(int handle) const {
  if (handle == free_handle) return view_.camera().axes()[2];
  if (transform_ != Transform::Scale) return Mat3(1)[handle];
  return normalized((world_from_parent_ * parent_from_object_)[handle]);
}

std::vector<Vec2> Gizmo::outline(int handle) const {
  const Vec3 axis = direction(handle);
  std::vector<Vec3> points{origin_};
  if (transform_ == Transform::Rotate) {
    // Of an axis's ring, only the half that faces the viewer.
    const Vec3 back = direction(free_handle), level = cross(back, axis);
    const bool is_whole = length(level) < 0.2;
    const Vec3 start = is_whole ? perpendicular(axis) : -normalized(level);
    const double radius = reach_ * (handle == free_handle ? 1.2 : 1);
    points.clear();
    for (int i = 0; i <= (is_whole ? 64 : 32); ++i) {
      points.push_back(origin_ + radius * turned(start, axis, -i * pi / 32));
    }
  } else if (handle != free_handle) {
    points = {origin_ + axis * (0.2 * reach_), origin_ + axis * reach_};
  }

  std::vector<Vec2> pixels;
  for (const Vec3& point : points) {
    const std::optional<Vec2> pixel = view_.pixel_of(point);
    if (!pixel) return {};
    pixels.push_back(*pixel);
  }
  if (pixels.size() == 2 && distance(pixels[0], pixels[1]) < 1.5 * grab_pixels) return {};
  return pixels;
}

std::optional<int> Gizmo::handle_at(Vec2 pixel) const {
  std::optional<int> nearest;
  double least = grab_pixels;
  for (int handle = 0; handle <= free_handle; ++handle) {
    const double away = distance_to_line(pixel, outline(handle));
    if (away > least) continue;
    least = away;
    nearest = handle;
  }
  return nearest;
}

void Gizmo::draw(std::optional<int> lit, Overlay& overlay) const {
  for (int handle = 0; handle <= free_handle; ++handle) {
    const std::vector<Vec2> line = outline(handle);
    if (line.empty()) continue;
    Color color = handle == free_handle ? Color{1, 1, 1} : axis_colors[handle];
    if (handle == lit) color = {1, 0.86, 0.35};
    overlay.push_back(line.size() == 1 ? Mark{Mark::Shape::Dot, line, color, 14}
                                       : Mark{Mark::Shape::Line, line, color, 2.5});
    if (line.size() != 2) continue;
    const Vec2 tip = line[1], along = normalize(tip - line[0]) * 6.0, side(-along.y, along.x);
    overlay.push_back({Mark::Shape::Area,
                       transform_ == Transform::Move
                           ? std::vector{tip - along + side, tip + 1.6 * along, tip - along - side}
                           : std::vector{tip - along + side, tip + along + side, tip + along - side,
                                         tip - along - side},
                       color});
  }
}

std::unique_ptr<Gesture> Gizmo::drag(Subject subject, int handle, Vec2 press, bool snaps) const {
  return std::make_unique<Drag>(*this, std::move(subject), handle, press, snaps);
}

}  // namespace moulage::tools
