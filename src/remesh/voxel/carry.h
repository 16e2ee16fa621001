#pragma once

#include "moulage/remesh/voxel/skin.h"
#include "moulage/remesh/voxel_remesh.h"

namespace moulage::voxel {

/// Gives `result`, the mesh of the skin, what the triangles of `source` carry at the same places.
/// The quads over a hole take after its rim.
void carry_over(const Mesh& source, Skin& skin, const RemeshOptions& options, Mesh& result,
                const Context& context);

}  // namespace moulage::voxel
