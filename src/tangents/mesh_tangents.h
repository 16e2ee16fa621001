#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// The mesh with MikkTSpace's tangents as a TANGENT attribute on its corners, as glTF wants them:
/// w is negated, and a tangent that is not finite, not of unit length or parallel to its normal is
/// replaced by one that is. The mesh must be all triangles, with NORMAL and that UV set.
[[nodiscard]] Mesh with_tangents(const Mesh& mesh, int uv_set, const Context& context);

}  // namespace moulage
