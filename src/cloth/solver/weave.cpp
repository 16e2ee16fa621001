#include "moulage/cloth/solver/weave.h"

#include <algorithm>

#include "moulage/cloth/solver/bisect.h"
#include "moulage/cloth/solver/groups.h"
#include "moulage/core/error.h"

namespace moulage::cloth {
namespace {

constexpr size_t points_per_region = 1100;

/// The warp that a piece asks for in one of its triangles, of any length; zero if it asks for none.
Vec3 given_warp(const Piece& piece, const Attribute* uvs, const Triangle& corners) {
  if (piece.warp) return normalized(*piece.warp);
  if (!uvs) return Vec3(0);
  const auto offset = [&](size_t k) {
    const Mesh& mesh = piece.mesh;
    const float *from = mesh.at_corner(*uvs, corners[0]), *to = mesh.at_corner(*uvs, corners[k]);
    return std::pair(
        mesh.positions[mesh.corners[corners[k]]] - mesh.positions[mesh.corners[corners[0]]],
        Vec2(to[0] - from[0], to[1] - from[1]));
  };
  const auto [first, first_uv] = offset(1);
  const auto [second, second_uv] = offset(2);
  if (!(std::abs(first_uv.x * second_uv.y - first_uv.y * second_uv.x) > 0)) return Vec3(0);
  return normalized(first * second_uv.y - second * first_uv.y);
}

void append(Weave& weave, const Piece& piece, uint32_t index, const Context& context) {
  validate(piece.mesh);
  if (piece.warp && !(length(normalized(*piece.warp)) > 0)) {
    fail("the warp has no direction; give one such as [1, 0, 0]");
  }
  const Shell shell = make_shell(piece.mesh, context);
  if (shell.triangles.empty()) fail("the mesh has no faces, and cloth is made of faces");
  const auto base = static_cast<uint32_t>(weave.points());
  for (const uint32_t point : shell.point_of_vertex) {
    weave.point_of_vertex.push_back(point == no_index ? no_index : base + point);
  }
  for (const uint32_t vertex : shell.vertex_of_point) {
    weave.rest.push_back(piece.mesh.positions[vertex]);
  }
  weave.piece.resize(weave.points(), index);
  const Attribute* uvs = piece.mesh.find(attribute::uv);
  for (size_t i = 0; i < shell.triangles.size(); ++i) {
    const auto [a, b, c] = shell.triangles[i];
    weave.triangles.push_back({base + a, base + b, base + c});
    weave.warp.push_back(given_warp(piece, uvs, shell.corners[i]));
  }
}

/// The median of the triangles' shortest sides.
double typical_edge(const Weave& weave) {
  std::vector<double> squares;
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    if (!(length_squared(weave.normal(i)) > 0)) continue;
    squares.push_back(std::min({length_squared(weave.side(i, 0)), length_squared(weave.side(i, 1)),
                                length_squared(weave.side(i, 2))}));
  }
  if (squares.empty()) fail("the mesh's faces have no area, so it cannot be cloth");
  const auto middle = squares.begin() + std::ssize(squares) / 2;
  std::ranges::nth_element(squares, middle);
  return std::sqrt(*middle);
}

void order_by_region(Weave& weave) {
  const Bisection cut =
      bisect(std::vector<Vec3f>(weave.rest.begin(), weave.rest.end()), [](size_t count) {
        return count > points_per_region ? batches_for(count / 2) * batch_size : 0;
      });
  std::vector<uint32_t> place(weave.points());
  const std::vector<Vec3> rest = weave.rest;
  const std::vector<uint32_t> piece = weave.piece;
  for (uint32_t i = 0; i < place.size(); ++i) {
    place[cut.order[i]] = i;
    weave.rest[i] = rest[cut.order[i]];
    weave.piece[i] = piece[cut.order[i]];
  }
  for (uint32_t& point : weave.point_of_vertex) point = point == no_index ? point : place[point];
  for (Triangle& triangle : weave.triangles) {
    for (uint32_t& point : triangle) point = place[point];
  }
  weave.regions.starts = {0};
  for (const uint32_t end : cut.ends) {
    weave.regions.of_batch.resize(batches_for(end), weave.regions.size());
    weave.regions.starts.push_back(batches_for(end) * batch_size);
  }
}

void find_parts(Weave& weave) {
  Groups groups(weave.points());
  for (const auto& [a, b] : weave.adjacency.edges) groups.join(a, b);
  std::vector<Box> bounds;
  weave.part.resize(weave.points());
  for (uint32_t point = 0; point < weave.points(); ++point) {
    const uint32_t first = groups.of(point);
    weave.part[point] = first == point ? bounds.size() : weave.part[first];
    if (first == point) bounds.emplace_back();
    bounds[weave.part[point]].add(weave.rest[point]);
  }
  weave.parts = bounds.size();
  for (const Box& box : bounds) weave.size = std::max(weave.size, length(box.size()));
}

}  // namespace

bool Weave::is_sliver(size_t triangle) const {
  const double longest =
      std::max({length_squared(side(triangle, 0)), length_squared(side(triangle, 1)),
                length_squared(side(triangle, 2))});
  // Its least height is under a fiftieth of a cell, and of its length.
  return length_squared(normal(triangle)) < 4e-4 * longest * std::clamp(longest, 1e-2, 1.0);
}

uint32_t Weave::point_at(uint32_t vertex, const char* what) const {
  if (vertex >= point_of_vertex.size()) {
    fail("{} {} is out of range: the cloth's vertices are 0 to {}", what, vertex,
         point_of_vertex.size() - 1);
  }
  return point_of_vertex[vertex];
}

Weave make_weave(std::span<const Piece> pieces, const Context& context) {
  if (pieces.empty()) fail("there is no cloth to simulate");
  Weave weave;
  for (uint32_t i = 0; i < pieces.size(); ++i) append(weave, pieces[i], i, context);
  weave.cell = typical_edge(weave);
  Box bounds;
  for (const Vec3& point : weave.rest) bounds.add(point);
  weave.origin = bounds.center();
  for (Vec3& point : weave.rest) point = (point - weave.origin) / weave.cell;

  order_by_region(weave);
  weave.adjacency = find_adjacency(weave.triangles, context);
  find_parts(weave);
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    const Vec3 normal = normalized(weave.normal(i));
    const Vec3 in_plane = weave.warp[i] - normal * dot(normal, weave.warp[i]);
    const bool usable = length_squared(in_plane) > 1e-4 && !weave.is_sliver(i);
    weave.warp[i] = usable ? normalized(in_plane) : Vec3(0);
  }
  follow_edges(weave);
  return weave;
}

}  // namespace moulage::cloth
