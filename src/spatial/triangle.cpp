#include "moulage/spatial/triangle.h"

#include <algorithm>

namespace moulage {

ShearedRay::ShearedRay(const Ray& ray)
    : origin_(ray.origin), inverse_direction_(1.0 / ray.direction) {
  const Vec3 size = abs(ray.direction);
  const int z = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  axes_ = {(z + 1) % 3, (z + 2) % 3, z};
  shear_ = Vec3(ray.direction[axes_.x], ray.direction[axes_.y], 1) / ray.direction[z];
  for (int i = 0; i < 2; ++i) {
    across_[i][axes_[i]] = 1;
    across_[i][z] = -shear_[i];
  }
}

Vec3 ShearedRay::to_ray_space(const Vec3& point) const {
  const Vec3 p = point - origin_;
  const double along = p[axes_.z];
  return {p[axes_.x] - shear_.x * along, p[axes_.y] - shear_.y * along, shear_.z * along};
}

std::optional<ShearedRay::Hit> ShearedRay::intersect(const Vec3& a, const Vec3& b,
                                                     const Vec3& c) const {
  const Vec3 p = to_ray_space(a), q = to_ray_space(b), r = to_ray_space(c);
  const Vec3 areas(q.x * r.y - q.y * r.x, r.x * p.y - r.y * p.x, p.x * q.y - p.y * q.x);
  const auto [least, most] = std::minmax({areas.x, areas.y, areas.z});
  if (least < 0 && most > 0) return std::nullopt;
  const Vec3 weights = areas / (areas.x + areas.y + areas.z);
  const double t = dot(weights, Vec3(p.z, q.z, r.z));
  if (!(t >= 0)) return std::nullopt;  // Behind the ray, or NaN for a triangle seen edge on
  return Hit{t, weights};
}

double ShearedRay::enter(const Box& box) const {
  // Rounding must never make the box miss where a triangle in it would hit.
  constexpr double slack = 1e-12;
  double near = 0, far = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    double t0 = (box.min[axis] - origin_[axis]) * inverse_direction_[axis];
    double t1 = (box.max[axis] - origin_[axis]) * inverse_direction_[axis];
    if (inverse_direction_[axis] < 0) std::swap(t0, t1);
    // A ray in the plane of a side gives NaN, which these comparisons pass over.
    near = t0 > near ? t0 : near;
    far = t1 < far ? t1 : far;
  }
  near *= 1 - slack;
  return near <= far ? near : infinity;
}

Vec3 nearest_weights(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 offsets[3] = {a - p, b - p, c - p};
  const Vec3 normal = cross(b - a, c - a);
  Vec3 areas;
  for (int i = 0; i < 3; ++i) {
    const Vec3& from = offsets[(i + 1) % 3];
    areas[i] = dot(normal, cross(from, offsets[(i + 2) % 3] - from));
  }
  if (std::min({areas.x, areas.y, areas.z}) > 0) return areas / (areas.x + areas.y + areas.z);

  Vec3 weights(1, 0, 0);
  double least = infinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = offsets[(i + 1) % 3] - offsets[i];
    const double size = length_squared(edge);
    const double t = size > 0 ? std::clamp(-dot(offsets[i], edge) / size, 0.0, 1.0) : 0;
    const double how_far = length_squared(offsets[i] + t * edge);
    if (how_far >= least) continue;
    least = how_far;
    weights = Vec3(0);
    weights[i] = 1 - t;
    weights[(i + 1) % 3] = t;
  }
  return weights;
}

}  // namespace moulage
