#pragma once

#include <vector>

#include "moulage/scene/scene.h"

namespace moulage::render {

/// An object that a picture shows, and where.
struct Placement {
  ObjectId id = no_object;
  const Object* object = nullptr;
  std::vector<Mat4> world_from_mesh;  ///< For each instance
};

/// The shown objects that have geometry, but for copies that are scaled to nothing.
[[nodiscard]] std::vector<Placement> placements(const Scene& scene);

/// Half the diagonal of a box, or 1 for one that has no size.
[[nodiscard]] double radius_of(const Box& box);

}  // namespace moulage::render
