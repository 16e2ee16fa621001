#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "moulage/mesh/surface.h"

namespace moulage {

/// What surrounds each point of one leaf, laid out so that kernels need no branches or atomics.
///
/// Points have *local* numbers here: the leaf's own first, then, from the next whole block on, its
/// *halo* of points in other leaves. Each own point has a *loop*: one closed path around all of its
/// faces. The loop's area vector is the sum of theirs, whether they are triangles or polygons, and
/// on a border or a non-manifold point too, where the path goes through the point itself.
struct Stencil {
  /// Step k of the loops of a block's eight points. A short loop repeats its last step.
  template <class Local>
  using Row = std::array<Local, block_size>;

  /// Which blocks of this leaf and of another share faces.
  struct Link {
    uint32_t leaf = 0;
    BlockSet ours = 0;
    BlockSet theirs = 0;
  };

  /// A point on an open edge, and its neighbours along it; no_index where it has not exactly two.
  struct Border {
    uint32_t point = 0;
    uint32_t neighbours[2] = {no_index, no_index};
  };

  static constexpr uint8_t not_ours = 0xff;

  Stencil() = default;
  Stencil(const Surface& surface, uint32_t leaf);

  /// An even number for each block. They are wide only where a halo is too large for bytes.
  std::vector<Row<uint8_t>> rows;
  std::vector<Row<uint32_t>> wide_rows;
  std::array<uint32_t, max_blocks + 1> first_row{};
  /// For each row, a bit for each lane whose step is a neighbour across an edge, counted once.
  std::vector<uint8_t> edge_lanes;
  std::vector<Slot> halo;
  uint32_t first_halo = 0;  ///< The local number of halo[0]
  std::vector<Link> links;
  std::array<BlockSet, max_blocks> adjacent_blocks{};  ///< Within the leaf
  std::vector<Border> borders;
  /// For each of the leaf's faces, the point at its first corner, or not_ours.
  std::vector<uint8_t> face_anchors;

  [[nodiscard]] Slot slot(uint32_t leaf, uint32_t local) const {
    return local < first_halo ? Slot::at(leaf, local) : halo[local - first_halo];
  }

  [[nodiscard]] size_t local_count() const { return first_halo + halo.size(); }

  /// Fills `rows` or `wide_rows`, whichever the halo calls for.
  template <class Local>
  void set_rows(std::span<const Row<Local>> values) {
    const auto fill = [&](auto& to) {
      to.resize(values.size());
      auto* row = to.data();
      for (const Row<Local> value : values) std::copy_n(value.data(), block_size, row++->data());
    };
    local_count() <= 256 ? fill(rows) : fill(wide_rows);
  }

  /// Returns visit(a pointer to the first row), of whichever width.
  template <class Visit>
  [[gnu::always_inline]] auto with_rows(Visit&& visit) const {
    return wide_rows.empty() ? visit(rows.data()) : visit(wide_rows.data());
  }

  /// Calls visit(local) for each neighbour of an own point across an edge.
  template <class Visit>
  void for_each_neighbour(uint32_t point, Visit&& visit) const {
    const uint32_t block = point / block_size, lane = point % block_size;
    for (uint32_t row = first_row[block]; row < first_row[block + 1]; ++row) {
      if (edge_lanes[row] >> lane & 1) {
        visit(wide_rows.empty() ? rows[row][lane] : wide_rows[row][lane]);
      }
    }
  }
};

}  // namespace moulage
