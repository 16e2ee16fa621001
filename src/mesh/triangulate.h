#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// Appends the n − 2 triangles of a polygon, as indices into `outline`, with its winding. It may be
/// concave, bent or degenerate. A convex one becomes a fan about its first point.
void triangulate_polygon(std::span<const Vec3> outline, std::vector<uint32_t>& triangles);

/// The mesh with every face as triangles, in order, on the same vertices.
[[nodiscard]] Mesh triangulated(const Mesh& mesh);

}  // namespace moulage
