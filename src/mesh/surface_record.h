#pragma once

#include <optional>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// All of a Surface, as flat arrays. A flat mesh is not enough to go on from: sums follow the order
/// of points in leaves, and dynamic detail reuses the numbers that it freed.
struct SurfaceRecord {
  /// What dynamic detail made of the base's faces. They are triangles, and the numbers of removed
  /// faces and vertices are still among them.
  struct Faces {
    Buffer<uint32_t> corners;
    Buffer<uint32_t> materials;
    std::vector<Buffer<float>> attributes;
    Buffer<uint32_t> removed_faces;  ///< In the order in which they will be reused
    Buffer<uint32_t> removed_vertices;
    Buffer<uint32_t> polygon_starts;
    Buffer<uint32_t> polygon_corners;
  };

  Mesh base;  ///< As Surface::base() has it
  std::optional<Faces> faces;
  Buffer<uint32_t> point_of_vertex;

  // Leaf after leaf.
  Buffer<uint32_t> point_counts;
  Buffer<uint32_t> points;
  Buffer<Vec3> positions;
  Buffer<double> mask;     ///< Or empty
  Buffer<uint8_t> hidden;  ///< Or empty
  Buffer<uint32_t> face_counts;
  Buffer<uint32_t> touching_faces;
};

}  // namespace moulage
