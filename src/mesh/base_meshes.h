#pragma once

#include "moulage/mesh/mesh.h"

/// Shapes to start a sculpt from. Each is centred on the origin with +Y up, is welded, has faces
/// of about one size and UVs that do not overlap, and is its own exact mirror image in each axis.
namespace moulage {

/// A box of quads, with `segments` along its longest edge.
[[nodiscard]] Mesh make_cube(const Vec3& size, int segments);

/// A sheet of quads in the x–z plane, facing up, with `segments` along its longer edge.
[[nodiscard]] Mesh make_plane(const Vec2& size, int segments);

/// A closed cylinder with `segments` around it, rounded up to a multiple of four.
[[nodiscard]] Mesh make_cylinder(double radius, double height, int segments);

/// A ring of quads that lies flat, with `segments` around it, rounded up to a multiple of four.
/// `radius` reaches the middle of the tube.
[[nodiscard]] Mesh make_torus(double radius, double tube_radius, int segments);

}  // namespace moulage
