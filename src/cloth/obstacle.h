#pragma once

#include <optional>
#include <variant>

#include "moulage/mesh/mesh.h"

namespace moulage::cloth {

/// All that is within `radius` of a segment. With both ends in one place it is a sphere.
struct Capsule {
  Vec3 from{0};
  Vec3 to{0};
  double radius = 1;
};

/// All that is behind a plane.
struct HalfSpace {
  Vec3 point{0};
  Vec3 normal{0, 1, 0};  ///< Of any length but zero
};

/// What Fabric lands on, in the world. A mesh stops cloth from either side, and if it is closed,
/// cloth that starts inside it is pushed out. Only its positions and faces count.
struct Obstacle {
  std::variant<Capsule, HalfSpace, Mesh> shape;
  std::optional<double> friction;  ///< Coulomb coefficient, in place of the fabric's
  double margin = 0;  ///< How much further than its thickness cloth keeps from a mesh, m
};

/// Throws an Error that names what makes no sense.
void validate(const Obstacle& obstacle);

}  // namespace moulage::cloth
