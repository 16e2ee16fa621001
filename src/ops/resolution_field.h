#pragma once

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

/// A painting of the size that a resolution_field() holds, with no paint yet.
[[nodiscard]] inline Painting blank_painting(const Value& resolution) {
  const glm::ivec2 size = resolution.is_number() ? Vec2(resolution.number()) : resolution.vec2();
  return Painting(TiledImage(size.x, size.y));
}

}  // namespace moulage::ops
