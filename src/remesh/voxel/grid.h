#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/core/math.h"

namespace moulage::voxel {

using Word = uint64_t;
inline constexpr size_t word_bits = 64;

/// A lattice of nodes, numbered with x fastest, and with rows that are whole words of bits. In
/// *grid space* the nodes lie at integers. The outer two layers are always clear of the mesh, so
/// a step off the end of a row, which lands at the start of the next, needs no special case.
struct Grid {
  static constexpr int max_side = 32000;

  /// Nodes lie at odd multiples of half the voxel size, so the grid is its own mirror image.
  Grid(const Box& bounds, double voxel)
      : voxel_size(voxel), first(floor(bounds.min / voxel) - 2.5), size(extent(bounds, voxel)) {
    strides = {1, static_cast<size_t>(size.x), static_cast<size_t>(size.x) * size.y};
  }

  /// The nodes along each axis, in a form that cannot overflow.
  [[nodiscard]] static Vec3 extent(const Box& bounds, double voxel) {
    const Vec3 nodes = ceil(bounds.max / voxel) - floor(bounds.min / voxel) + 6.0;
    return {std::ceil(nodes.x / word_bits) * word_bits, nodes.y, nodes.z};
  }

  [[nodiscard]] size_t word_count() const { return strides[2] * size.z / word_bits; }
  /// The words of all but the last two layers. Bits::ahead() can read from these.
  [[nodiscard]] size_t inner_word_count() const {
    return word_count() - 2 * strides[2] / word_bits;
  }
  [[nodiscard]] size_t node_at(const glm::ivec3& at) const {
    return at.x + at.y * strides[1] + at.z * strides[2];
  }
  [[nodiscard]] Vec3 position_of(size_t node) const {
    return Vec3(node % strides[1], node % strides[2] / strides[1], node / strides[2]);
  }
  [[nodiscard]] Vec3 to_grid(const Vec3& point) const { return point / voxel_size - first; }
  [[nodiscard]] Vec3 from_grid(const Vec3& point) const { return (point + first) * voxel_size; }

  double voxel_size;
  Vec3 first;  ///< Node 0, in voxels
  glm::ivec3 size;
  std::array<size_t, 3> strides{};
};

/// The edge from a node to the next along an axis. Edges are numbered so that a word of nodes has
/// its three words of edges side by side.
struct Edge {
  size_t index = 0;

  [[nodiscard]] static Edge from(size_t node, int axis) {
    return {(node / word_bits * 3 + axis) * word_bits + node % word_bits};
  }
  [[nodiscard]] size_t node() const {
    return index / (3 * word_bits) * word_bits + index % word_bits;
  }
  [[nodiscard]] int axis() const { return static_cast<int>(index / word_bits % 3); }
};

/// `Planes` bits for each node: one for a set of nodes, and three for a set of edges.
template <int Planes>
struct Bits {
  explicit Bits(const Grid& grid) : words(Planes * grid.word_count()) {}

  [[nodiscard]] bool test(size_t bit) const {
    return words[bit / word_bits] >> bit % word_bits & 1;
  }
  void set(size_t bit) { words[bit / word_bits] |= Word{1} << bit % word_bits; }
  void flip(size_t bit) { words[bit / word_bits] ^= Word{1} << bit % word_bits; }

  /// The bits of the 64 nodes that lie `step` nodes on from those of word `word`. A step is a sum
  /// of different strides.
  [[nodiscard]] Word ahead(size_t word, size_t step, int plane = 0) const {
    const Word* at = &words[(word + step / word_bits) * Planes + plane];
    return step % 2 == 0 ? *at : *at >> 1 | at[Planes] << (word_bits - 1);
  }

  std::vector<Word> words;
};

using NodeBits = Bits<1>;
using EdgeBits = Bits<3>;

/// Calls visit(first + i) for each set bit i.
template <class Visit>
void each_bit(Word bits, size_t first, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
}

/// All that find(word, found) appends for the grid's inner words, in order. It runs in parallel.
template <class T, class Find>
[[nodiscard]] std::vector<T> collect(const Grid& grid, const Context& context, const Find& find) {
  constexpr size_t grain = 1 << 14;
  std::vector<std::vector<T>> parts(grid.inner_word_count() / grain + 1);
  context.parallel_for(grid.inner_word_count(), grain, [&](size_t begin, size_t end) {
    std::vector<T> found;
    for (size_t word = begin; word < end; ++word) find(word, found);
    parts[begin / grain] = std::move(found);
  });
  size_t total = 0;
  for (const std::vector<T>& part : parts) total += part.size();
  std::vector<T> all;
  all.reserve(total);
  for (const std::vector<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace moulage::voxel
