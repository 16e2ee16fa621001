#pragma once

#include "moulage/scene/object.h"

namespace moulage::ops {

/// The longest side among the object's paint and the textures that its first UV set lays out, or 0.
[[nodiscard]] int largest_texture(const Object& object);

/// Redraws that paint and those textures, `size` texels a side, so that they look the same on
/// `remapped`: the object's mesh with another first UV set.
void redraw_textures(Object& object, const Mesh& remapped, int size, const Context& context);

}  // namespace moulage::ops
