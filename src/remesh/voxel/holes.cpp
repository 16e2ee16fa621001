// The rim of a hole passes through a square of the grid exactly where the square's four edges are
// crossed an odd number of times. Such squares chain cells into closed loops. Finding rims that way
// needs no topology, so seams, T-junctions and cracks too fine for the grid are not holes at all.
#include "moulage/remesh/voxel/holes.h"

#include <algorithm>
#include <unordered_map>

#include "moulage/mesh/mesh.h"

namespace moulage::voxel {
namespace {

/// A cell that a rim passes through. Cells are named by their lowest node.
struct RimCell {
  std::vector<size_t> neighbours;  ///< Along the rim, and not yet walked to
  size_t place_in_path = no_index;
  Vec3 sum{0};  ///< Of the crossings on the cell's edges
  int count = 0;
};
using Rims = std::unordered_map<size_t, RimCell>;

/// The odd squares, each as the edge from its lowest node along its normal.
std::vector<Edge> odd_squares(const Grid& grid, const Crossings& crossings,
                              const Context& context) {
  EdgeBits odd(grid);
  for (const auto& batch : crossings) {
    for (const Crossing& crossing : batch) odd.flip(crossing.edge.index);
  }
  return collect<Edge>(grid, context, [&](size_t word, std::vector<Edge>& found) {
    for (int axis = 0; axis < 3; ++axis) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      const Word squares = odd.ahead(word, 0, u) ^ odd.ahead(word, grid.strides[v], u) ^
                           odd.ahead(word, 0, v) ^ odd.ahead(word, grid.strides[u], v);
      each_bit(squares, word * word_bits,
               [&](size_t node) { found.push_back(Edge::from(node, axis)); });
    }
  });
}

void locate_rims(const Grid& grid, const Crossings& crossings, Rims& rims) {
  NodeBits on_rim(grid);
  for (const auto& [cell, rim] : rims) on_rim.set(cell);
  for (const auto& batch : crossings) {
    for (const Crossing& crossing : batch) {
      const size_t node = crossing.edge.node();
      const int axis = crossing.edge.axis();
      const size_t u = grid.strides[(axis + 1) % 3], v = grid.strides[(axis + 2) % 3];
      for (const size_t cell : {node, node - u, node - v, node - u - v}) {
        if (!on_rim.test(cell)) continue;
        RimCell& rim = rims[cell];
        rim.sum += grid.position_of(node);
        rim.sum[axis] += crossing.along;
        ++rim.count;
      }
    }
  }
}

/// Triangles that span loops of points.
class Membranes {
 public:
  std::vector<FixedPoint> points;
  std::vector<uint32_t> corners;

  uint32_t add_point(const Vec3& in_grid) {
    points.push_back(to_fixed(in_grid));
    return points.size() - 1;
  }

  /// Halves the loop at its narrowest, again and again, so a winding slit is bridged from bank to
  /// bank. A fan about its centre would cut across open air.
  void span(const std::vector<uint32_t>& loop) {
    const size_t size = loop.size();
    if (size <= 8) {
      for (size_t i = 2; i < size; ++i)
        corners.insert(corners.end(), {loop[0], loop[i - 1], loop[i]});
      return;
    }
    const auto [start, steps] = narrowest_chord(loop);
    const Vec3 from = at(loop[start]), to = at(loop[(start + steps) % size]);
    // Points along the chord let the halves be cut across it. Both halves must still shrink.
    const size_t pieces = std::clamp<size_t>(static_cast<size_t>(distance(from, to) / 2), 1,
                                             std::min(steps, size - steps) - 1);
    std::vector<uint32_t> chord;
    for (size_t i = 1; i < pieces; ++i) {
      chord.push_back(add_point(mix(from, to, static_cast<double>(i) / pieces)));
    }
    std::vector<uint32_t> near(chord.rbegin(), chord.rend()), far = chord;
    for (size_t i = 0; i <= steps; ++i) near.push_back(loop[(start + i) % size]);
    for (size_t i = steps; i <= size; ++i) far.push_back(loop[(start + i) % size]);
    span(near);
    span(far);
  }

 private:
  [[nodiscard]] Vec3 at(uint32_t point) const {
    return Vec3(points[point]) / static_cast<double>(1 << fraction_bits);
  }

  /// Where the chord starts, and how many steps on it ends. It cuts off a quarter or more, and is
  /// the shortest for what it cuts off.
  [[nodiscard]] std::pair<size_t, size_t> narrowest_chord(std::span<const uint32_t> loop) const {
    const size_t size = loop.size();
    std::pair<size_t, size_t> best;
    double narrowest = infinity;
    for (size_t start = 0; start < size; start += size / 16 + 1) {
      for (size_t steps = size / 4; steps <= size - size / 4; ++steps) {
        const double width = distance(at(loop[start]), at(loop[(start + steps) % size])) /
                             static_cast<double>(std::min(steps, size - steps));
        if (width >= narrowest) continue;
        narrowest = width;
        best = {start, steps};
      }
    }
    return best;
  }
};

/// Walks rims from `start` until none leaves it, and spans each loop as the walk closes it.
void span_rims(const Grid& grid, size_t start, Rims& rims, Membranes& membranes) {
  std::vector<size_t> path{start};
  rims[start].place_in_path = 0;
  while (!rims[path.back()].neighbours.empty()) {
    std::vector<size_t>& exits = rims[path.back()].neighbours;
    const size_t next = exits.back();
    exits.pop_back();
    std::erase(rims[next].neighbours, path.back());
    const size_t place = rims[next].place_in_path;
    if (place == no_index) {
      rims[next].place_in_path = path.size();
      path.push_back(next);
      continue;
    }
    std::vector<uint32_t> loop;
    for (const size_t cell : std::span(path).subspan(place)) {
      // Any point well within the cell keeps the loop passing through the same squares.
      RimCell& rim = rims[cell];
      const Vec3 low = grid.position_of(cell), mean = rim.sum / static_cast<double>(rim.count);
      loop.push_back(membranes.add_point(clamp(mean, low + 0.01, low + 0.99)));
      if (cell != next) rim.place_in_path = no_index;
    }
    membranes.span(loop);
    path.resize(place + 1);
  }
  rims[start].place_in_path = no_index;
}

}  // namespace

void close_holes(const Grid& grid, Crossings& crossings, const Context& context) {
  const std::vector<Edge> squares = odd_squares(grid, crossings, context);
  if (squares.empty()) return;
  Rims rims;
  for (const Edge square : squares) {
    const size_t cell = square.node(), behind = cell - grid.strides[square.axis()];
    rims[cell].neighbours.push_back(behind);
    rims[behind].neighbours.push_back(cell);
  }
  locate_rims(grid, crossings, rims);

  Membranes membranes;
  for (const Edge square : squares) {
    context.check_cancelled();
    span_rims(grid, square.node(), rims, membranes);
  }
  for (auto& batch : find_crossings(grid, membranes.points, membranes.corners, context)) {
    for (Crossing& crossing : batch) crossing.triangle = no_index;
    crossings.push_back(std::move(batch));
  }
}

}  // namespace moulage::voxel
