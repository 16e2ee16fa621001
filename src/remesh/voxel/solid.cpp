#include "moulage/remesh/voxel/solid.h"

#include <algorithm>

#include "moulage/remesh/voxel/cell.h"

namespace moulage::voxel {
namespace {

/// Spreads bits both ways along a word, where bit i of `open` joins bits i and i + 1.
Word spread(Word bits, Word open) {
  if (open == ~Word{0}) return open;
  for (size_t step = 1; step < word_bits; step *= 2) {
    bits |= (bits & open) << step | (bits >> step & open);
    open &= open >> step;
  }
  return bits;
}

/// A flood fill from the first node, 64 nodes at a time.
void flood(const Grid& grid, const EdgeBits& crossed, NodeBits& outside, const Context& context) {
  std::vector<Word>& reached = outside.words;
  std::ranges::fill(reached, 0);
  const auto open = [&](size_t word, int axis) { return ~crossed.words[3 * word + axis]; };
  // Wave by wave, which keeps the list short and visits most words once.
  std::vector<size_t> wave, next;
  const auto reach = [&](size_t word, Word nodes) {
    if ((nodes & ~reached[word]) == 0) return;
    reached[word] = spread(reached[word] | nodes, open(word, 0));
    next.push_back(word);
  };
  for (reach(0, 1); !next.empty(); context.check_cancelled()) {
    wave.swap(next);
    next.clear();
    for (const size_t word : wave) {
      const Word nodes = reached[word];
      if (word + 1 < reached.size()) reach(word + 1, (nodes & open(word, 0)) >> (word_bits - 1));
      if (word > 0) reach(word - 1, nodes << (word_bits - 1) & open(word - 1, 0));
      for (const int axis : {1, 2}) {
        const size_t step = grid.strides[axis] / word_bits;
        if (word + step < reached.size()) reach(word + step, nodes & open(word, axis));
        if (word >= step) reach(word - step, nodes & open(word - step, axis));
      }
    }
  }
}

/// Outside nodes to fill. The surface crosses a square twice where its corners alternate. If both
/// crossings belong to one sheet in each of the square's cells, four quads would share an edge.
std::vector<size_t> pinches(const Grid& grid, const NodeBits& outside, const Context& context) {
  const auto one_sheet_holds = [&](size_t cell, unsigned edges) {
    const CellSheets& sheets = cell_sheets()[outside_corners(grid, outside, cell)];
    return std::ranges::any_of(sheets.edges,
                               [&](unsigned sheet) { return (sheet & edges) == edges; });
  };
  return collect<size_t>(grid, context, [&](size_t word, std::vector<size_t>& found) {
    const Word here = outside.words[word];
    for (int axis = 0; axis < 3; ++axis) {
      const size_t u = grid.strides[(axis + 1) % 3], v = grid.strides[(axis + 2) % 3];
      const Word alternating = (here ^ outside.ahead(word, u)) & (here ^ outside.ahead(word, v)) &
                               ~(here ^ outside.ahead(word, u + v));
      each_bit(alternating, word * word_bits, [&](size_t node) {
        if (!one_sheet_holds(node, edges_of_square(axis, 0)) ||
            !one_sheet_holds(node - grid.strides[axis], edges_of_square(axis, 1))) {
          return;
        }
        // Filling both outside corners treats mirror images alike.
        for (const size_t corner : {node, node + u, node + v, node + u + v}) {
          if (outside.test(corner)) found.push_back(corner);
        }
      });
    }
  });
}

/// Inside nodes that no other is joined to, along an edge or across a square.
std::vector<size_t> specks(const Grid& grid, const NodeBits& outside, const Context& context) {
  return collect<size_t>(grid, context, [&](size_t word, std::vector<size_t>& found) {
    Word ends = ~outside.words[word];
    for (const size_t stride : grid.strides) ends &= outside.ahead(word, stride);
    each_bit(ends, word * word_bits, [&](size_t node) {
      for (int axis = 0; axis < 3; ++axis) {
        const size_t u = grid.strides[axis], v = grid.strides[(axis + 1) % 3];
        for (const size_t other :
             {node - u, node - u - v, node - u + v, node + u - v, node + u + v}) {
          if (!outside.test(other)) return;
        }
      }
      found.push_back(node);
    });
  });
}

}  // namespace

NodeBits find_outside(const Grid& grid, const Crossings& crossings, const Context& context) {
  EdgeBits crossed(grid);
  for (const auto& batch : crossings) {
    for (const Crossing& crossing : batch) crossed.set(crossing.edge.index);
  }
  NodeBits outside(grid);
  // Filling a node can seal a pocket off, so the flood runs again after any is filled.
  for (bool filled = true; filled;) {
    flood(grid, crossed, outside, context);
    filled = false;
    for (std::vector<size_t> nodes; !(nodes = pinches(grid, outside, context)).empty();) {
      filled = true;
      for (const size_t node : nodes) {
        if (outside.test(node)) outside.flip(node);
        for (int axis = 0; axis < 3; ++axis) {
          crossed.set(Edge::from(node, axis).index);
          crossed.set(Edge::from(node - grid.strides[axis], axis).index);
        }
      }
    }
  }
  for (const size_t node : specks(grid, outside, context)) outside.set(node);
  return outside;
}

}  // namespace moulage::voxel
