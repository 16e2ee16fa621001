#pragma once

#include <span>

#include "moulage/mesh/live_surface.h"
#include "moulage/sculpt/patch.h"

namespace moulage::sculpt {

/// For the blocks of one leaf's patches, finds the pull on each point: the way to the mean of its
/// neighbours, in the object's space. On a border it runs along the border, and at a corner it is
/// zero. With `rise_strength`, it also sums, for each patch, how far smoothing at that strength
/// would lift the surface.
void find_pulls(const LiveSurface& surface, const Placement& placement, std::span<Patch> patches,
                const double* rise_strength, Vec3Block* pulls);

}  // namespace moulage::sculpt
