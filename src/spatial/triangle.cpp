#include "moulage/spatial/triangle.h"

#include <algorithm>

#include "moulage/mesh/blocks-inl.h"

namespace moulage {

// A ray meets few boxes and points, so the narrowest vector will do, with nothing to dispatch on.
namespace hn = hwy::HWY_NAMESPACE;

ShearedRay::ShearedRay(const Ray& ray)
    : origin_(ray.origin), inverse_direction_(1.0 / ray.direction) {
  const Vec3 size = abs(ray.direction);
  const int z = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  axes_ = {(z + 1) % 3, (z + 2) % 3, z};
  shear_ = Vec3(ray.direction[axes_.x], ray.direction[axes_.y], 1) / ray.direction[z];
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
  constexpr hn::Full128<double> two;
  auto near = hn::Zero(two), far = hn::Set(two, infinity);
  for (const int axis : {0, 1}) {  // x and y, then y and z
    const auto load = [&](const Vec3& v) { return hn::LoadU(two, &v.x + axis); };
    const auto inverse = load(inverse_direction_);
    const auto low = (load(box.min) - load(origin_)) * inverse;
    const auto high = (load(box.max) - load(origin_)) * inverse;
    const auto backward = inverse < hn::Zero(two);
    const auto t0 = hn::IfThenElse(backward, high, low), t1 = hn::IfThenElse(backward, low, high);
    // A ray in the plane of a side gives NaN, which these comparisons pass over.
    near = hn::IfThenElse(t0 > near, t0, near);
    far = hn::IfThenElse(t1 < far, t1, far);
  }
  near = hn::MaxOfLanes(two, near) * hn::Set(two, 1 - slack);
  return hn::GetLane(
      hn::IfThenElse(near <= hn::MinOfLanes(two, far), near, hn::Set(two, infinity)));
}

void ShearedRay::find_sides(const Vec3Block* blocks, size_t count, uint8_t* sides) const {
  using namespace HWY_NAMESPACE;
  constexpr hn::RebindToUnsigned<Tag> words;
  constexpr hn::Rebind<uint8_t, Tag> bytes;
  constexpr NumberBlock Vec3Block::* by_axis[] = {&Vec3Block::x, &Vec3Block::y, &Vec3Block::z};
  const auto x_of = by_axis[axes_.x], y_of = by_axis[axes_.y], z_of = by_axis[axes_.z];
  const Real3 origin = all({origin_[axes_.x], origin_[axes_.y], origin_[axes_.z]});
  const Real3 shear = all(shear_);
  // Doubling and subtracting a mask, which is −1, shifts in a bit without any constant.
  const auto shift_in = [&](auto bits, Truth holds) {
    return bits + bits - hn::VecFromMask(words, hn::RebindMask(words, holds));
  };
  for (const Vec3Block& block : std::span(blocks, count)) {
    for (uint32_t lane = 0; lane < block_size; lane += lanes, sides += lanes) {
      // These are to_ray_space()'s x and y, to the bit.
      const Real along = load(block.*z_of, lane) - origin.z;
      const Real x = load(block.*x_of, lane) - origin.x - shear.x * along;
      const Real y = load(block.*y_of, lane) - origin.y - shear.y * along;
      auto bits = shift_in(shift_in(hn::Zero(words), x <= all(0)), x >= all(0));
      bits = shift_in(shift_in(bits, y <= all(0)), y >= all(0));
      hn::StoreU(hn::TruncateTo(bytes, bits), bytes, sides);
    }
  }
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
