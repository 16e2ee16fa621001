#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage::bake {

/// A mesh that has UVs, as triangles with the normals and tangents that its glTF will have. Those
/// that it has are kept.
[[nodiscard]] Mesh with_frames(const Mesh& mesh, const Context& context);

/// Triangles that have UVs, with the normals that suit a normal map: smooth within a chart, and
/// split along those seams where the surface bends sharply. A seam costs the vertices already.
[[nodiscard]] Mesh with_normals_for_baking(const Mesh& triangles, const Context& context);

/// For each of `count` groups of corners, the sum of its triangles' unit normals, weighted by their
/// angles there.
[[nodiscard]] std::vector<Vec3f> normal_sums(const Mesh& triangles,
                                             std::span<const uint32_t> group_of_corner,
                                             size_t count, const Context& context);

/// For each corner, the lowest corner that has the same position and UV.
[[nodiscard]] std::vector<uint32_t> uv_wedges(const Mesh& mesh, const Context& context);

/// The unit vector along v. Zero stays zero.
[[nodiscard]] inline Vec3f unit(const Vec3f& v) {
  const float size = length(v);
  return size > 0 ? v / size : v;
}

[[nodiscard]] inline Vec3f vector_at(const float* row) { return {row[0], row[1], row[2]}; }

}  // namespace moulage::bake
