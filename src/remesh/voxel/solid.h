#pragma once

#include "moulage/remesh/voxel/crossings.h"

namespace moulage::voxel {

/// The nodes that can be reached from afar without crossing the surface. Which way its triangles
/// face, and what lies inside it, play no part. A few nodes are changed so that the rest have a
/// manifold skin, without specks.
[[nodiscard]] NodeBits find_outside(const Grid& grid, const Crossings& crossings,
                                    const Context& context);

}  // namespace moulage::voxel
