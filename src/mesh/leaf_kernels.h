#pragma once

#include "moulage/core/placement.h"
#include "moulage/mesh/stencil.h"

namespace moulage {

/// Computes the unit normals of those blocks, and returns the box around all of the leaf's faces.
Box refresh_leaf(const Surface& surface, uint32_t leaf, const Stencil& stencil, BlockSet blocks,
                 Vec3Block* normals);

/// For each point of a leaf, the box around its faces.
struct FanBoxes {
  FanBoxes(const Surface& surface, uint32_t leaf, const Stencil& stencil);
  Box operator[](uint32_t point) const { return {get(min, point), get(max, point)}; }

  Vec3Block min[max_blocks];
  Vec3Block max[max_blocks];
};

/// For each point of a leaf, the squared world lengths of its shortest and longest edge.
struct EdgeLengths {
  EdgeLengths(const Surface& surface, uint32_t leaf, const Stencil& stencil,
              const Placement& placement);

  NumberBlock shortest[max_blocks];
  NumberBlock longest[max_blocks];
};

}  // namespace moulage
