#include "moulage/render/framing.h"

#include "moulage/core/portable_math.h"
#include "moulage/render/placement.h"

namespace moulage {

Camera framing_camera(const Scene& scene, Viewpoint from, double aspect, const Context& context) {
  constexpr double fill = 0.84;
  const auto yaw = portable::sin_cos_degrees(from.yaw);
  const auto pitch = portable::sin_cos_degrees(from.pitch);
  Camera camera{.position = {yaw.sin * pitch.cos, pitch.sin, yaw.cos * pitch.cos}, .fov = 30};
  const Mat3 axes = camera.axes();
  const Vec2 slope = Vec2(aspect, 1) * camera.half_height(1) * fill;

  // Push each of the four side planes of the view inwards until it touches a vertex.
  Box seen;
  Vec2 upper(-infinity);
  Vec2 lower(-infinity);
  for (const render::Placement& placement : render::placements(scene)) {
    for (const Mat4& world_from_mesh : placement.world_from_mesh) {
      context.check_cancelled();
      const Mat4 view_from_mesh = Mat4(transpose(axes)) * world_from_mesh;
      for (const Vec3& position : placement.object->geometry.mesh(context).positions) {
        const Vec3 point = transform_point(view_from_mesh, position);
        seen.add(point);
        upper = max(upper, slope * point.z + Vec2(point));
        lower = max(lower, slope * point.z - Vec2(point));
      }
    }
  }
  if (seen.empty()) {
    camera.position *= 3;
    return camera;
  }

  // The planes of each opposite pair meet in a line, and the camera stands on the farther one.
  const Vec2 middle = (upper - lower) / 2.0;
  const Vec2 apex = (upper + lower) / (2.0 * slope);
  const double back = std::max({apex.x, apex.y, seen.max.z + 0.5 * render::radius_of(seen)});
  camera.position = axes * Vec3(middle, back);
  camera.target = axes * Vec3(middle, seen.center().z);
  return camera;
}

}  // namespace moulage
