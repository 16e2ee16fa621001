#pragma once

#include "moulage/core/context.h"
#include "moulage/remesh/decimate/wedge_mesh.h"

namespace moulage::decimation {

/// Removes the bulk of a dense mesh's triangles with meshoptimizer, in blocks that each fit the
/// cache and run in parallel. It stops somewhat above `triangles`, or where more would cost over
/// `error`. No point moves, and none that was manifold stops being so.
void thin_out(WedgeMesh& mesh, size_t triangles, double error, const Context& context);

}  // namespace moulage::decimation
