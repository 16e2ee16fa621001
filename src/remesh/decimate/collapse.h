#pragma once

#include "moulage/core/context.h"
#include "moulage/remesh/decimate/wedge_mesh.h"

namespace moulage::decimation {

struct CollapseGoal {
  size_t triangles = 0;
  double error = infinity;  ///< The root of a point's mean squared error
  /// For a block of a larger mesh: no point moves, and no edge is made between two locked points,
  /// since a neighbouring block may make it too.
  bool is_block = false;
};

struct Collapsed {
  std::vector<uint32_t> heirs;  ///< For each wedge, the one that it became
  size_t lost_parts = 0;        ///< Specks that were not worth their last triangles
};

/// Collapses edges, cheapest first, to the places of least error. Unlike meshoptimizer it never
/// changes the topology or folds the surface, and it takes several times as long.
Collapsed collapse_edges(WedgeMesh& mesh, const CollapseGoal& goal, const Context& context);

}  // namespace moulage::decimation
