#pragma once

#include "moulage/scene/object.h"

namespace moulage {

/// Gives the object's mesh a COLOR_0 that shows as it is. Vertex colours multiply a material's, so
/// the materials' colours move into it, and they become white. The look does not change.
void ready_for_vertex_paint(Object& object, const Context& context);

/// Draws what vertex paint the object has into the first layer of its painting, and takes it off
/// the vertices, where it would tint all that is painted later.
void move_vertex_paint_to_layer(Object& object, const Context& context);

}  // namespace moulage
