#include "moulage/cloth/colliders.h"

#include "moulage/core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/colliders.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// The points of one vector that a collider stops, and where they aim instead.
struct Stopped {
  Truth mask;
  Real3 aim;
};

HWY_INLINE Stopped stop(const SphereCollider& sphere, const Real3& /*from*/, const Real3& to) {
  const Real3 center = all(sphere.center), outward = to - center;
  const Real squared = dot(outward, outward);
  const Truth inside = hn::Lt(squared, all(sphere.radius * sphere.radius));
  if (hn::AllFalse(tag, inside)) return {inside, to};
  // From the very centre, every way out is the nearest: take the top.
  return {inside,
          center + choose(hn::Gt(squared, all(0.0)), outward * (all(sphere.radius) / Sqrt(squared)),
                          all(Vec3(0, sphere.radius, 0)))};
}

HWY_INLINE Stopped stop(const PlaneCollider& plane, const Real3& from, const Real3& to) {
  // A point that was placed on a tilted plane is on it only to within rounding.
  const Real on_plane = all(-1e-9);
  const Real3 point = all(plane.point), normal = all(plane.normal);
  const Real height = dot(to - point, normal);
  const Truth was_in_front = hn::Ge(dot(from - point, normal), on_plane);
  const Real clearance = hn::IfThenElse(was_in_front, all(plane_clearance), all(-plane_clearance));
  return {hn::Xor(was_in_front, hn::Ge(height, on_plane)), to + normal * (clearance - height)};
}

template <class Collider>
HWY_INLINE void collide_with(const Collider collider, Friction friction, const double* mobility,
                             Coordinates<const double> before, Coordinates<double> after,
                             PointRange range) {
  const Real slip = all(friction == Friction::Apply ? 1 - collider.friction : 1);
  for (ptrdiff_t i = range.begin; i < range.end; i += lanes) {
    const Real3 from = before[i], to = after[i];
    const Stopped stopped = stop(collider, from, to);
    const Truth mask = hn::And(stopped.mask, is_positive(mobility + i));
    if (hn::AllFalse(tag, mask)) continue;
    after.store(i, choose(mask, from + (stopped.aim - from) * slip, to));
  }
}

void collide_all(const Colliders& colliders, Friction friction, const double* mobility,
                 const Points& before, Points& after, PointRange range) {
  for (const SphereCollider& sphere : colliders.spheres) {
    collide_with(sphere, friction, mobility, reading(before), writing(after), range);
  }
  for (PlaneCollider plane : colliders.planes) {
    plane.normal = normalized(plane.normal);
    collide_with(plane, friction, mobility, reading(before), writing(after), range);
  }
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(collide_all);

void collide(const Colliders& colliders, Friction friction, const PerPoint<double>& mobility,
             const Points& before, Points& after, PointRange range) {
  HWY_DYNAMIC_DISPATCH(collide_all)(colliders, friction, mobility.data(), before, after, range);
}

void validate(const Colliders& colliders) {
  const auto check_friction = [](const char* shape, double friction) {
    if (!(friction >= 0 && friction <= 1)) {
      fail("a {}'s friction is {}; give a number from 0 to 1", shape, friction);
    }
  };
  for (const SphereCollider& sphere : colliders.spheres) {
    check_friction("sphere", sphere.friction);
    if (!(sphere.radius > 0)) fail("a sphere's radius is {}; it must be above 0", sphere.radius);
  }
  for (const PlaneCollider& plane : colliders.planes) {
    check_friction("plane", plane.friction);
    if (!(length(normalized(plane.normal)) > 0)) {
      fail("a plane's normal has no direction; give one such as [0, 1, 0]");
    }
  }
}

}  // namespace moulage::cloth
#endif
