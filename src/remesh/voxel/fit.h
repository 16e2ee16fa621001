#pragma once

#include "moulage/remesh/voxel/skin.h"

namespace moulage::voxel {

/// Places the skin's vertices, in grid space: evenly, on the triangles of `source`, and on their
/// creases. Each quad is turned to start on the diagonal that follows the surface.
[[nodiscard]] std::vector<Vec3f> fit_skin(Skin& skin, const Mesh& source, const Context& context);

}  // namespace moulage::voxel
