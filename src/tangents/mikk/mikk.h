#pragma once

#include "moulage/tangents/tangents.h"

/// MikkTSpace, from Morten S. Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008).
///
/// The reference floods a graph of triangles. Here the work is split so that none is built:
///  - shares: all the arithmetic, a triangle to a SIMD lane, knowing nothing of neighbours
///  - weld, rings: the corners at each vertex, found meanwhile
///  - wildcards: the one step that depends on the order of vertices, skipped by most meshes
///  - groups: each vertex on its own sums the shares of its corners
namespace moulage::mikk {

/// The first corner whose index is out of range, or the number of corners if there is none.
[[nodiscard]] size_t first_bad_corner(const TangentInput& input);

/// generate_tangents() for input that is known to be valid.
void compute_tangents(const TangentInput& input, float* tangents, const Context& context);

}  // namespace moulage::mikk
