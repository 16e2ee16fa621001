#pragma once

#include <vector>

#include "moulage/mesh/live_surface.h"
#include "moulage/render/gpu_mesh.h"

/// One leaf of a LiveSurface, as the arrays that the GPU draws it from.
namespace moulage::render {

/// All of a point that a brush can change. live_vertex.glsl unpacks it.
struct PackedPoint {
  float x, y, z;
  uint32_t normal_and_mask;  ///< 12 and 12 bits on an octahedron, then 8
};

/// Where a point lies in the buffer of all leaves' points.
[[nodiscard]] inline uint32_t point_row(Slot slot) {
  return slot.leaf() * max_leaf_size + slot.index();
}

/// Writes the leaf's points, moved by −center and then scaled, up to the end of its last block.
void pack_points(const LiveSurface& live, uint32_t leaf, const Vec3& center, double scale,
                 PackedPoint* points);

/// An attribute that the shaders read.
struct Column {
  uint32_t attribute = 0;
  GLuint location = 0;
  int width = 0;

  bool operator==(const Column&) const = default;
};

/// The surface's vertex colours and UV sets.
[[nodiscard]] std::vector<Column> columns_of(const Surface& surface);

/// What changes only with topology or hiding: the shown faces whose first corner is in a leaf.
struct LeafFaces {
  LeafFaces() = default;
  LeafFaces(const LiveSurface& live, uint32_t leaf, std::span<const Column> columns,
            bool with_edges);

  /// For each distinct corner, its point_row() and then the bits of its columns.
  std::vector<uint32_t> corners;
  /// Triangles, as numbers of those corners or, without columns, as point rows. Then pairs of
  /// point rows for the edges.
  std::vector<uint32_t> indices;
  std::vector<Part> parts;  ///< The triangles of each material, then the edges
};

}  // namespace moulage::render
