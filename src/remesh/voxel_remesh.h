#pragma once

#include <functional>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/remesh/memory.h"

namespace moulage {

struct RemeshOptions {
  double voxel_size = 0.01;         ///< About the length of the result's edges
  double memory = usable_memory();  ///< Bytes; work that needs more is refused before it starts
  /// If set, gives a colour to multiply into each new vertex's, from the place on
  /// triangulated(mesh) that it came from. Several threads call it at once.
  std::function<Vec4(uint32_t triangle, const Vec3& weights)> tint;
};

/// One closed, even 2-manifold of quads around all that the mesh encloses. The mesh may overlap
/// itself, have holes, be non-manifold or face either way; whatever lies inside it goes.
///
/// The mask, colours, materials, skin weights and morph targets are carried over, and UVs are
/// dropped with a warning. The voxels are symmetric about the origin in each axis.
[[nodiscard]] Mesh voxel_remesh(const Mesh& mesh, const RemeshOptions& options,
                                const Context& context);

}  // namespace moulage
