#pragma once

#include "moulage/core/context.h"
#include "moulage/image/bitmap.h"
#include "moulage/mesh/mesh.h"

/// What the shaders that lay an image over any mesh need of it.
namespace moulage::render {

/// A mesh of triangles with UVs: its own, or else projected from a plane if it is flat and from a
/// sphere if it is not.
[[nodiscard]] Mesh with_any_uvs(const Mesh& triangles);

/// Each vertex moved along its normal by `relief` times how far the red of `heights` at its UV is
/// above `level`. Vertices that coincide move together, so seams stay shut. Every attribute must be
/// on the vertices.
[[nodiscard]] std::vector<Vec3> displaced(const Mesh& mesh, const Bitmap& heights, double relief,
                                          double level, const Context& context);

}  // namespace moulage::render
