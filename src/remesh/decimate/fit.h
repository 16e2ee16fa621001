#pragma once

#include "moulage/core/context.h"
#include "moulage/remesh/decimate/wedge_mesh.h"

namespace moulage::decimation {

/// Moves points along their normals, so that the triangles pass through the middle of the surface
/// that they replace. Collapses place only the points, which leaves faces inside a convex shape.
/// `heirs` says what became of each wedge of `source`. Borders and seams stay.
void fit(WedgeMesh& mesh, const WedgeMesh& source, std::span<const uint32_t> heirs,
         const Context& context);

}  // namespace moulage::decimation
