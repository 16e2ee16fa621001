#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// Appends the n − 2 triangles of a polygon, as indices into `outline`, with its winding. It may be
/// concave, bent or degenerate. A convex one becomes a fan about its first point.
void triangulate_polygon(std::span<const Vec3> outline, std::vector<uint32_t>& triangles);

/// For each corner of triangulated(mesh), the mesh's corner that it comes from.
[[nodiscard]] std::vector<uint32_t> triangle_corners(const Mesh& mesh);

/// The mesh with every face as triangles, in order, on the same vertices.
[[nodiscard]] Mesh triangulated(const Mesh& mesh);

}  // namespace moulage
