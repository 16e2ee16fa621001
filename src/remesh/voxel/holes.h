#pragma once

#include "moulage/remesh/voxel/crossings.h"

namespace moulage::voxel {

/// Spans each hole of the surface with a membrane, and adds the membranes' crossings.
void close_holes(const Grid& grid, Crossings& crossings, const Context& context);

}  // namespace moulage::voxel
