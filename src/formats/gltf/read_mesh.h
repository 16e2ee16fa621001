#pragma once

#include <span>

#include "moulage/formats/gltf/accessors.h"
#include "moulage/mesh/mesh.h"

namespace moulage::gltf {

/// A run of entries in one of a mesh's arrays.
struct Run {
  size_t first = 0;
  size_t count = 0;
};

/// Where one primitive lies in its mesh. Primitives with the same accessors share their vertices.
struct PrimitiveRuns {
  Run vertices;
  Run corners;
  Run line_ends;
};

struct JoinedPrimitives {
  Mesh mesh;  ///< With a material slot for each primitive
  std::vector<PrimitiveRuns> runs;
};

/// Errors number the primitives from `first_index`.
[[nodiscard]] JoinedPrimitives read_primitives(std::span<const Json> primitives,
                                               AccessorReader& reader, const Context& context,
                                               size_t first_index = 0);

}  // namespace moulage::gltf
