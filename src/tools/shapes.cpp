#include "moulage/tools/shapes.h"

#include <algorithm>

#include "moulage/mesh/primitives.h"
#include "moulage/ops/fabric/stage.h"
#include "moulage/tools/gizmo.h"
#include "moulage/tools/marks.h"

namespace moulage::tools {
namespace {

using Form = Collider::Shape;

constexpr int segments = 48;

Vec3 end_of(const Collider& shape) {
  return shape.shape == Form::Capsule ? shape.end : shape.point;
}

/// Of radius 1, from y = −½ to ½.
Mesh make_tube() {
  Mesh tube = make_grid({2 * pi, 1}, segments, 1);
  for (Vec3& point : tube.positions.edit()) point = {std::sin(point.x), point.y, std::cos(point.x)};
  tube.attributes.clear();
  return tube;
}

}  // namespace

Collider shape_for(Collider::Shape shape, const Box& cloth) {
  const Vec3 size = cloth.size();
  const bool is_level = size.y < std::min(size.x, size.z) / 2;
  // Round numbers, of about a hundredth of the cloth.
  const double step = std::pow(10, std::round(std::log10(length(size))) - 2);
  const auto rounded = [&](const Vec3& point) { return tidy(round(point / step) * step); };
  const double radius = rounded(Vec3(length(size) / (shape == Form::Capsule ? 24 : 9))).x;
  const Vec3 away = is_level ? Vec3(0, -1, 0) : size.z > size.x ? Vec3(-1, 0, 0) : Vec3(0, 0, -1);
  const Vec3 middle = rounded(cloth.center() + away * (dot(size, abs(away)) / 2 + 1.5 * radius));
  if (shape == Form::Plane)
    return {.shape = shape, .point = middle, .normal = is_level ? Vec3(0, 1, 0.25) : -away};
  if (shape == Form::Sphere) return {.shape = shape, .point = middle, .radius = radius};
  const Vec3 half = rounded(0.6 * size * (away.x == 0 ? Vec3(1, 0, 0) : Vec3(0, 0, 1)));
  return {
      .shape = shape, .point = tidy(middle - half), .end = tidy(middle + half), .radius = radius};
}

Mat4 frame_of(const Collider& shape) {
  Vec3 up = normalized(shape.shape == Form::Plane ? shape.normal : end_of(shape) - shape.point);
  if (up == Vec3(0)) up = {0, 1, 0};
  const Vec3 across = normalized(cross(up, std::abs(up.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(0, -1, 0)));
  Mat4 frame(Mat3(across, up, cross(across, up)));
  frame[3] = Vec4(ops::pivot_of(shape), 1);
  return frame;
}

Collider transformed(Collider shape, const Mat4& change) {
  const Mat4 frame = change * frame_of(shape);
  double growth = 1;
  for (const int axis : {0, 2, shape.shape == Form::Sphere ? 1 : 2}) {
    const double scale = length(Vec3(frame[axis]));
    if (std::abs(scale - 1) > std::abs(growth - 1)) growth = scale;
  }
  shape.radius = std::max(1e-6, tidy(Vec3(shape.radius * growth)).x);
  shape.point = tidy(transform_point(change, shape.point));
  shape.end = tidy(transform_point(change, shape.end));
  shape.normal = tidy(normalized(transform_vector(change, shape.normal)));
  return shape;
}

std::optional<double> distance_to(const Collider& shape, double side, const Ray& ray) {
  const Mat4 shape_from_world = inverse(frame_of(shape));
  const Vec3 from = transform_point(shape_from_world, ray.origin),
             way = transform_vector(shape_from_world, normalized(ray.direction));
  if (shape.shape == Form::Plane) {
    const double along = -from.y / way.y;
    const Vec3 hit = abs(from + way * along);
    return along > 0 && std::max(hit.x, hit.z) < side / 2 ? std::optional(along) : std::nullopt;
  }
  // A capsule is met where the ball is that lies nearest to the ray.
  const double half = distance(shape.point, end_of(shape)) / 2;
  const double nearest = (from.y - way.y * dot(from, way)) / std::max(1e-9, 1 - way.y * way.y);
  const Vec3 to_ball = Vec3(0, std::clamp(nearest, -half, half), 0) - from;
  const double along = dot(to_ball, way);
  const double inside = shape.radius * shape.radius - length_squared(to_ball - way * along);
  return inside > 0 && along > std::sqrt(inside) ? std::optional(along - std::sqrt(inside))
                                                 : std::nullopt;
}

std::vector<Object> solids_of(const Collider& shape, double side) {
  static const Geometry ball(make_icosphere(1, 4)), tube(make_tube()),
      square(make_grid(Vec2(1), 1, 1));
  const Mat4 frame = frame_of(shape);
  Material material{.color = {0.16, 0.33, 0.5, 1}};
  const auto solid = [&](const Geometry& geometry, const Pose& pose) {
    return Object{
        .parent_from_object = frame * pose.matrix(), .geometry = geometry, .materials = {material}};
  };
  if (shape.shape == Form::Plane) {
    material = {
        .color = {0.16, 0.33, 0.5, 0.6}, .alpha_mode = AlphaMode::Blend, .double_sided = true};
    return {solid(square, {.rotation = {0, -90, 0}, .scale = Vec3(side)})};
  }
  const double span = distance(shape.point, end_of(shape));
  const Vec3 radii(shape.radius);
  if (span == 0) return {solid(ball, {.scale = radii})};
  return {solid(ball, {.position = {0, span / 2, 0}, .scale = radii}),
          solid(ball, {.position = {0, -span / 2, 0}, .scale = radii}),
          solid(tube, {.scale = {shape.radius, span, shape.radius}})};
}

void draw_outline(const Collider& shape, double side, const Navigator& view, Overlay& overlay) {
  std::vector<Vec3> points;
  if (shape.shape == Form::Plane) {
    const Mat4 frame = frame_of(shape);
    for (const Vec3 corner : {Vec3(1, 0, 1), {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}})
      points.push_back(transform_point(frame, corner * (side / 2)));
  } else {
    // Half of the rim of the ball at each end, as the camera sees it.
    const Camera camera = view.camera();
    for (const double sign : {1, -1}) {
      const Vec3 center = sign > 0 ? end_of(shape) : shape.point;
      const Vec3 back =
          camera.orthographic ? camera.axes()[2] : normalized(camera.position - center);
      const double lean =
          camera.orthographic ? 0 : shape.radius / distance(camera.position, center);
      if (lean >= 1) return;
      Vec3 across = normalized(cross(back, end_of(shape) - shape.point));
      if (across == Vec3(0)) across = perpendicular(back);
      for (int i = 0; i <= segments / 2; ++i) {
        const double angle = 2 * pi * i / segments;
        const Vec3 out = across * std::cos(angle) + cross(across, back) * std::sin(angle);
        points.push_back(center +
                         shape.radius * (back * lean + out * (sign * std::sqrt(1 - lean * lean))));
      }
    }
  }
  points.push_back(points[0]);
  overlay.push_back(line_through(view, points, accent_color, 1.5));
}

}  // namespace moulage::tools
