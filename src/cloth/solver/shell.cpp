#include "moulage/cloth/solver/shell.h"

#include <algorithm>

#include "moulage/core/random.h"
#include "moulage/mesh/first_equal.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::cloth {
namespace {

/// For each key, the index of the first that equals it.
template <class Key>
std::vector<uint32_t> firsts(const std::vector<Key>& keys, const Context& context) {
  const auto hash = [&](size_t i) {
    uint64_t bits = 0;
    for (const uint32_t part : keys[i]) bits = bits * 0x9e3779b97f4a7c15 + part;
    return mix_bits(bits);
  };
  return first_equal(
      keys.size(), hash, [&](size_t a, size_t b) { return keys[a] == keys[b]; }, context);
}

}  // namespace

Shell make_shell(const Mesh& mesh, const Context& context) {
  const Box bounds = mesh.bounds();
  const double per_length = 0x1p20 / std::max(length(bounds.size()), 1e-300);
  std::vector<std::array<uint32_t, 3>> keys(mesh.vertex_count());
  for (size_t i = 0; i < keys.size(); ++i) {
    const glm::uvec3 cell(round((mesh.positions[i] - bounds.min) * per_length));
    keys[i] = {cell.x, cell.y, cell.z};
  }
  const std::vector<uint32_t> first = firsts(keys, context);

  const std::vector<uint32_t> corners = triangle_corners(mesh);
  keys.resize(corners.size() / 3);
  for (size_t i = 0; i < keys.size(); ++i) {
    for (size_t k = 0; k < 3; ++k) keys[i][k] = first[mesh.corners[corners[3 * i + k]]];
    std::ranges::sort(keys[i]);
  }
  const std::vector<uint32_t> original = firsts(keys, context);

  Shell shell;
  shell.point_of_vertex.assign(first.size(), no_index);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (original[i] != i || keys[i][0] == keys[i][1] || keys[i][1] == keys[i][2]) continue;
    shell.corners.push_back({corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]});
    for (const uint32_t vertex : keys[i]) shell.point_of_vertex[vertex] = 0;
  }
  for (uint32_t vertex = 0; vertex < first.size(); ++vertex) {
    uint32_t& point = shell.point_of_vertex[vertex];
    if (first[vertex] != vertex) {
      point = shell.point_of_vertex[first[vertex]];
    } else if (point != no_index) {
      point = shell.vertex_of_point.size();
      shell.vertex_of_point.push_back(vertex);
    }
  }
  shell.triangles = shell.corners;
  for (Triangle& triangle : shell.triangles) {
    for (uint32_t& corner : triangle) corner = shell.point_of_vertex[mesh.corners[corner]];
  }
  return shell;
}

Adjacency find_adjacency(std::span<const Triangle> triangles, const Context& context) {
  std::vector<Edge> sides(3 * triangles.size());
  for (size_t side = 0; side < sides.size(); ++side) {
    const uint32_t a = triangles[side / 3][(side + 1) % 3], b = triangles[side / 3][(side + 2) % 3];
    sides[side] = {std::min(a, b), std::max(a, b)};
  }
  const std::vector<uint32_t> first = firsts(sides, context);
  std::vector<uint32_t> uses(sides.size());
  for (const uint32_t side : first) ++uses[side];

  Adjacency result{.across = std::vector<uint32_t>(sides.size(), no_index)};
  for (uint32_t side = 0; side < sides.size(); ++side) {
    if (first[side] == side) {
      result.edges.push_back(sides[side]);
      result.border_edges += uses[side] == 1;
    } else if (uses[first[side]] == 2) {
      result.across[side] = first[side];
      result.across[first[side]] = side;
    }
  }
  return result;
}

}  // namespace moulage::cloth
