#pragma once

#include <span>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// The mesh with a NORMAL attribute of unit vectors. One that it has is kept, and only values that
/// are zero or not finite are replaced. New normals are smooth across seams, and sharp where an
/// edge bends by more than the mesh's crease angle.
[[nodiscard]] Mesh with_normals(const Mesh& mesh, const Context& context);

/// The mesh with its vertices at new positions. Stored normals turn with the surface, so hard edges
/// and hand-edited normals survive; stored tangents are dropped, to be generated again.
[[nodiscard]] Mesh moved(const Mesh& mesh, Buffer<Vec3> positions, const Context& context);

/// The mesh with the stored normals of every face that has a `changed` vertex made anew from its
/// shape. Edges that were hard stay hard. Stored tangents are dropped.
[[nodiscard]] Mesh with_renewed_normals(const Mesh& mesh, std::span<const uint8_t> changed,
                                        const Context& context);

/// The mesh after an affine transform, normals and tangents included. Under a mirror, faces are
/// reversed so that the front stays outside.
[[nodiscard]] Mesh transformed(const Mesh& mesh, const Mat4& new_from_old);

}  // namespace moulage
