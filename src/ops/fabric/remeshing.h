#pragma once

#include "moulage/core/placement.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {

/// With its positions in the world, and all else as it was.
[[nodiscard]] Mesh in_world(Mesh mesh, const Placement& placement);

/// The length of the side of a square that two of the mesh's triangles would fill, on average.
[[nodiscard]] double mean_edge(const Mesh& mesh);

/// Splits and collapses an object's edges to about that length in the world, and keeps its UVs and
/// its mask.
void remesh_cloth(Step& step, ObjectId object, double edge);

}  // namespace moulage::ops
