#pragma once

#include <set>
#include <string>

#include "moulage/scene/scene.h"

namespace moulage {

/// What a scene holds. A mesh or an image counts once, however many objects use it.
struct Census {
  size_t objects = 0;
  size_t meshes = 0;
  size_t vertices = 0;
  size_t faces = 0;
  size_t triangles = 0;
  size_t lines = 0;
  size_t materials = 0;
  size_t images = 0;
  std::set<std::string> attributes;  ///< That any mesh has
};

[[nodiscard]] Census take_census(const Scene& scene, const Context& context);

/// The box around every vertex of every object, in the world.
[[nodiscard]] Box world_bounds(const Scene& scene, const Context& context);

}  // namespace moulage
