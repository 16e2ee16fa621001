#pragma once

#include "moulage/mesh/mesh.h"
#include "moulage/remesh/voxel/crossings.h"

namespace moulage::voxel {

/// The quads between the inside and the outside: one across each edge of the grid that joins the
/// two, with a vertex for each sheet in each cell (Nielson, "Dual marching cubes", 2004).
struct Skin {
  struct Quad {
    Vec3f point;        ///< Where the outermost triangle crosses its edge, in grid space
    uint32_t triangle;  ///< no_index over a hole
  };

  std::vector<Quad> quads;
  std::vector<uint32_t> corners;  ///< Four vertices for each quad
  std::vector<uint32_t> fan_starts, fans;
  size_t thin_crossings = 0;  ///< Of the mesh, with the outside at both ends of their edge

  [[nodiscard]] size_t vertex_count() const { return fan_starts.size() - 1; }
  /// The quads at a vertex.
  [[nodiscard]] std::span<const uint32_t> fan(size_t vertex) const {
    return {&fans[fan_starts[vertex]], fan_starts[vertex + 1] - fan_starts[vertex]};
  }
};

[[nodiscard]] Skin make_skin(const Grid& grid, const NodeBits& outside, const Crossings& crossings,
                             const Context& context);

}  // namespace moulage::voxel
