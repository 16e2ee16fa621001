#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// The mesh with one vertex at each position that a face or a line uses, in their old order. It is
/// the inverse of split_at_seams(): an attribute that differs across a seam moves to the corners.
/// Edges of no length go, and so do faces that are left with under three corners.
[[nodiscard]] Mesh welded(const Mesh& mesh, const Context& context);

/// Removes the vertices that no face or line uses. The others keep their order.
void drop_unused_vertices(Mesh& mesh);

}  // namespace moulage
