#pragma once

#include <span>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

struct ClippedMesh {
  Mesh mesh;
  std::vector<uint8_t> on_cut;  ///< 1 for each vertex where the field is zero
};

/// The part of the mesh where a field, given at its vertices, is positive. Faces are cut where it
/// crosses zero, with their attributes. Seams stay closed if the field is the same on both sides.
[[nodiscard]] ClippedMesh clipped(const Mesh& mesh, std::span<const double> field,
                                  const Context& context);

}  // namespace moulage
