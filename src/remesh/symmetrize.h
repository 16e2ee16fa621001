#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

struct SymmetrizeOptions {
  int axis = 0;               ///< 0, 1 or 2: the mirror is the plane where x, y or z is zero
  bool keep_positive = true;  ///< Which side is copied over the other
};

/// One side of the mesh, cut at the mirror plane and welded to its exact mirror image. The two
/// halves share their UVs.
[[nodiscard]] Mesh symmetrized(const Mesh& mesh, const SymmetrizeOptions& options,
                               const Context& context);

}  // namespace moulage
