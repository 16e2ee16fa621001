#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// Decimation stops at whichever of `triangles` and `error` it meets first.
struct DecimateSettings {
  size_t triangles = 10000;   ///< At most this many stay, if the mesh's shape allows it
  double error = infinity;    ///< About how far the surface may move, in the mesh's units
  bool lock_borders = false;  ///< Keeps every vertex of an open border, so that tiles still meet
};

/// The mesh with fewer triangles, close to the source and with its topology. Open borders, hard
/// edges, UV seams and the borders between materials keep their course, and every attribute follows
/// its Transfer rule. Erase attributes that are not wanted first, since their seams cost triangles.
///
/// The result is of triangles, on welded vertices. Stored tangents are dropped, and stored normals
/// stay. A mesh that is already small enough comes back triangulated. It warns if it cannot reach
/// the count.
[[nodiscard]] Mesh decimate(const Mesh& mesh, const DecimateSettings& settings,
                            const Context& context);

}  // namespace moulage
