#pragma once

#include <array>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage::cloth {

using Edge = std::array<uint32_t, 2>;
using Triangle = std::array<uint32_t, 3>;

/// A mesh as distinct triangles on *points*: one for each place where faces have vertices.
struct Shell {
  std::vector<uint32_t> point_of_vertex;  ///< no_index for a vertex that no triangle uses
  std::vector<uint32_t> vertex_of_point;  ///< The first
  std::vector<Triangle> triangles;
  std::vector<Triangle> corners;  ///< The mesh's corners that each triangle comes from
};

/// Joins vertices within about a millionth of the mesh's size, and leaves out the triangles that
/// have no three points or that repeat another, as the back of a two-sided garment does.
[[nodiscard]] Shell make_shell(const Mesh& mesh, const Context& context);

/// How triangles meet. Side k of a triangle lies opposite its corner k.
struct Adjacency {
  std::vector<Edge> edges;
  /// For side 3·triangle + k, the other side on the same edge; no_index unless there is just one.
  std::vector<uint32_t> across;
  size_t border_edges = 0;
};

[[nodiscard]] Adjacency find_adjacency(std::span<const Triangle> triangles, const Context& context);

}  // namespace moulage::cloth
