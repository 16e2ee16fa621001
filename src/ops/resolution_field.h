#pragma once

#include "moulage/mesh/mesh.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/scene/painting.h"

namespace moulage::ops {

/// The field "resolution": one number for a square texture, or a width and a height.
[[nodiscard]] inline Field resolution_field(Field::Words help) {
  return Field::either("resolution", help,
                       {Field::integer("", "Pixels a side").between(1, max_image_side),
                        Field::size("", "Width and height").between(1, max_image_side)})
      .in("pixels");
}

[[nodiscard]] inline glm::ivec2 read_resolution(const Value& resolution) {
  return resolution.is_number() ? Vec2(resolution.number()) : resolution.vec2();
}

/// A painting with one layer and no paint yet, whose relief suits the mesh.
[[nodiscard]] inline Painting blank_painting(glm::ivec2 size, const Mesh& mesh) {
  const Vec3 extent = mesh.bounds().size();
  return {{Layer::blank("Layer 1", size)}, std::max({extent.x, extent.y, extent.z, 0.0}) / 50};
}

}  // namespace moulage::ops
