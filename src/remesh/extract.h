#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

struct ExtractOptions {
  double threshold = 0.5;  ///< The border runs where the mask has this value
  int smoothing = 4;       ///< Passes of blur, which keep the border from following mesh edges
  double offset = 0;       ///< From the surface to the piece's underside, along its normals
  double thickness = 0;    ///< Above zero, the piece is a closed shell
};

/// The masked area as a mesh of its own, welded and without a mask. It keeps the other attributes,
/// so a piece cut from a skinned body follows the same joints.
[[nodiscard]] Mesh extract_masked(const Mesh& mesh, const ExtractOptions& options,
                                  const Context& context);

}  // namespace moulage
