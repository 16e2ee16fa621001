#pragma once

#include "moulage/bake/bake.h"
#include "moulage/ops/assembly.h"

namespace moulage::ops {

/// Sets both meshes' parts by the names of their objects, or of an OBJ file's groups: "arm_low"
/// goes with "arm_high", "arm_high.001" and "arm". Throws an Error if a low part has no high one.
void match_parts_by_name(const Scene& scene, const Assembly& high, const Assembly& low,
                         bake::HighMesh& high_mesh, bake::LowMesh& low_mesh,
                         const Context& context);

}  // namespace moulage::ops
