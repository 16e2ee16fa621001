#pragma once

#include <vector>

#include "moulage/cloth/points.h"

namespace moulage::cloth {

struct SphereCollider {
  Vec3 center{0};
  double radius = 1;
  double friction = 0.5;  ///< The share of its motion that a touching point loses, 0…1
};

/// An endless sheet that stops points from either side.
struct PlaneCollider {
  Vec3 point{0};
  Vec3 normal{0, 1, 0};  ///< Of any length but zero. Points on the plane belong to this side.
  double friction = 0.5;
};

/// Planes act last, so a point that is wedged under a ball stays above the floor.
struct Colliders {
  std::vector<SphereCollider> spheres;
  std::vector<PlaneCollider> planes;
};

/// How far from a plane a point is stopped.
inline constexpr double plane_clearance = 1e-4;

/// Throws an Error that names the first collider that makes no sense.
void validate(const Colliders& colliders);

enum class Friction { Apply, Ignore };

/// Stops the points whose move from `before` to `after` ends in a sphere or crosses a plane. Each
/// aims at the nearest point outside instead, and gets (1 − friction) of the way there. Points of
/// zero `mobility` stay.
void collide(const Colliders& colliders, Friction friction, const PerPoint<double>& mobility,
             const Points& before, Points& after, PointRange range);

}  // namespace moulage::cloth
