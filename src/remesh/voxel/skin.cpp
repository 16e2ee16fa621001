#include "moulage/remesh/voxel/skin.h"

#include "moulage/remesh/voxel/cell.h"

namespace moulage::voxel {
namespace {

constexpr size_t grain = 8192;

/// Numbers the edges that have one end outside, by counting bits.
class QuadNumbers {
 public:
  QuadNumbers(const Grid& grid, const NodeBits& outside, const Context& context)
      : grid_(grid), outside_(outside), firsts_(3 * grid.word_count()) {
    edges = collect<Edge>(grid, context, [&](size_t word, std::vector<Edge>& found) {
      for (int axis = 0; axis < 3; ++axis) {
        each_bit(cut(word, axis), (3 * word + axis) * word_bits,
                 [&](size_t index) { found.push_back({index}); });
      }
    });
    for (size_t quad = edges.size(); quad-- > 0;) firsts_[edges[quad].index / word_bits] = quad;
  }

  [[nodiscard]] uint32_t of(size_t node, int axis) const {
    const Word before = (Word{1} << node % word_bits) - 1;
    return firsts_[node / word_bits * 3 + axis] +
           std::popcount(cut(node / word_bits, axis) & before);
  }

  std::vector<Edge> edges;

 private:
  [[nodiscard]] Word cut(size_t word, int axis) const {
    return outside_.words[word] ^ outside_.ahead(word, grid_.strides[axis]);
  }

  const Grid& grid_;
  const NodeBits& outside_;
  std::vector<uint32_t> firsts_;
};

void place_quads(const Grid& grid, const NodeBits& outside, const Crossings& crossings,
                 const QuadNumbers& numbers, Skin& skin, const Context& context) {
  // How far each quad lies from its edge's inside end. That of a filled node has no crossing.
  constexpr float none = -1;
  std::vector<float> heights(numbers.edges.size(), none);
  skin.quads.resize(heights.size(), {Vec3f(0), no_index});
  for (const auto& batch : crossings) {
    for (const Crossing& crossing : batch) {
      const size_t node = crossing.edge.node();
      const int axis = crossing.edge.axis();
      const bool starts_outside = outside.test(node);
      const bool of_mesh = crossing.triangle != no_index;
      if (starts_outside == outside.test(node + grid.strides[axis])) {
        skin.thin_crossings += starts_outside && of_mesh;
        continue;
      }
      const uint32_t quad = numbers.of(node, axis);
      const float height = starts_outside ? 1 - crossing.along : crossing.along;
      // The mesh outranks a membrane, whose crossings come last.
      if (height <= heights[quad] || (!of_mesh && skin.quads[quad].triangle != no_index)) continue;
      heights[quad] = height;
      skin.quads[quad].triangle = crossing.triangle;
    }
  }
  context.parallel_each(heights.size(), grain, [&](size_t quad) {
    const Edge edge = numbers.edges[quad];
    const float height = heights[quad] == none ? 0.25f : heights[quad];
    skin.quads[quad].point = grid.position_of(edge.node());
    skin.quads[quad].point[edge.axis()] += outside.test(edge.node()) ? 1 - height : height;
  });
}

struct Cell {
  size_t node;
  uint32_t first_vertex;
  uint8_t outside;
};

std::vector<Cell> crossed_cells(const Grid& grid, const NodeBits& outside, const Context& context) {
  return collect<Cell>(grid, context, [&](size_t word, std::vector<Cell>& found) {
    std::array<Word, 8> corners;
    Word mixed = 0;
    for (int k = 0; k < 8; ++k) {
      corners[k] = outside.ahead(word, node_of_corner(grid, 0, k));
      mixed |= corners[k] ^ corners[0];
    }
    each_bit(mixed, 0, [&](size_t bit) {
      unsigned pattern = 0;
      for (int k = 0; k < 8; ++k) pattern |= (corners[k] >> bit & 1) << k;
      found.push_back({word * word_bits + bit, 0, static_cast<uint8_t>(pattern)});
    });
  });
}

}  // namespace

Skin make_skin(const Grid& grid, const NodeBits& outside, const Crossings& crossings,
               const Context& context) {
  Skin skin;
  const QuadNumbers numbers(grid, outside, context);
  place_quads(grid, outside, crossings, numbers, skin, context);

  const std::array<CellSheets, 256>& table = cell_sheets();
  std::vector<Cell> cells = crossed_cells(grid, outside, context);
  skin.fan_starts.reserve(skin.quads.size() + 3);
  skin.fan_starts.push_back(0);
  for (Cell& cell : cells) {
    cell.first_vertex = skin.vertex_count();
    const CellSheets& sheets = table[cell.outside];
    for (const uint16_t edges : std::span(sheets.edges).first(sheets.count)) {
      skin.fan_starts.push_back(skin.fan_starts.back() + std::popcount(edges));
    }
  }

  skin.corners.resize(4 * skin.quads.size());
  skin.fans.resize(skin.corners.size());
  context.parallel_each(cells.size(), grain, [&](size_t index) {
    const Cell& cell = cells[index];
    const CellSheets& sheets = table[cell.outside];
    uint32_t* fan = &skin.fans[skin.fan_starts[cell.first_vertex]];
    for (uint32_t sheet = 0; sheet < sheets.count; ++sheet) {
      each_bit(sheets.edges[sheet], 0, [&](int edge) {
        // The cell's place among the four around this edge, counter-clockwise from the outside.
        constexpr int places[2][4] = {{0, 1, 3, 2}, {0, 3, 1, 2}};
        const int start = corner_of_edge(edge);
        const size_t quad = *fan++ = numbers.of(node_of_corner(grid, cell.node, start), edge / 4);
        skin.corners[4 * quad + places[cell.outside >> start & 1][edge % 4]] =
            cell.first_vertex + sheet;
      });
    }
  });
  return skin;
}

}  // namespace moulage::voxel
