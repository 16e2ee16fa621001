#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/remesh/memory.h"

namespace moulage {

enum class Subdivision {
  CatmullClark,  ///< Smooth; makes quads
  Loop,          ///< Smooth; makes triangles
  Flat,          ///< Keeps the shape of flat faces; triangles stay triangles if all faces are
};

struct SubdivideOptions {
  Subdivision scheme = Subdivision::CatmullClark;
  int levels = 1;                   ///< Each makes four times the faces
  double memory = usable_memory();  ///< Bytes; work that needs more is refused before it starts
};

/// The mesh subdivided, with everything that it carries. Vertices at one position are welded first,
/// so seams stay closed, and the borders of UV islands stay where they are. The smooth schemes
/// drop stored normals.
[[nodiscard]] Mesh subdivided(const Mesh& mesh, const SubdivideOptions& options,
                              const Context& context);

}  // namespace moulage
