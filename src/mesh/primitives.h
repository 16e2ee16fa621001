#pragma once

#include "moulage/mesh/mesh.h"

namespace moulage {

/// An icosphere of 20·4ⁿ triangles about the origin, symmetric in each axis, without UVs.
[[nodiscard]] Mesh make_icosphere(double radius, int subdivisions);

/// A globe about the origin, of that many cells around and from pole to pole. Its UVs are a world
/// map's, with the seam at the back.
[[nodiscard]] Mesh make_uv_sphere(double radius, int segments);

/// A sheet of triangles in the x–y plane about the origin, facing +Z. Vertices run row by row from
/// the top left, with UV (i / columns, j / rows), and cells split from top left to bottom right.
[[nodiscard]] Mesh make_grid(Vec2 size, int columns, int rows);

}  // namespace moulage
