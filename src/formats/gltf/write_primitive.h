#pragma once

#include "moulage/formats/gltf/document.h"
#include "moulage/mesh/mesh.h"

namespace moulage::gltf {

/// Makes a primitive hold `mesh`: its triangles, or else its lines, or else its vertices as points.
/// `stored` is what the primitive holds now, if anything. An accessor stays where the two agree,
/// and a new one has the old one's encoding if that is exact. Compression is undone. The primitive
/// must not be inside the document.
void write_primitive(Document& document, Json& primitive, const Mesh& mesh, const Mesh& stored,
                     const Context& context);

/// Whether Draco or meshopt holds its vertices.
[[nodiscard]] bool is_compressed(const Document& document, const Json& primitive);

/// Whether both lack the attribute, or have the same values for it.
[[nodiscard]] bool same_attribute(const Mesh& a, const Mesh& b, std::string_view name);

/// The triangles with MikkTSpace tangents, and with the normals that viewers would give them if
/// they had none.
[[nodiscard]] Mesh with_tangent_frames(const Mesh& triangles, int uv_set, const Context& context);

/// Primitives may each draw a little of one pool of vertices. Rewritten, each takes only its own.
[[nodiscard]] Mesh without_pooled_vertices(const Mesh& triangles);

}  // namespace moulage::gltf
