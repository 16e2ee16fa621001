#include "moulage/mesh/stencil.h"

#include <algorithm>

#include "moulage/mesh/index_map.h"
#include "moulage/mesh/short_fans.h"

namespace moulage {
namespace {

static_assert(max_leaf_size <= Stencil::not_ours && max_blocks < 32);

/// Builds one stencil after another, keeping its working memory.
class StencilBuilder {
 public:
  void build(const Surface& surface, uint32_t leaf_index, Stencil& stencil) {
    const Leaf& leaf = surface.leaf(leaf_index);
    stencil.first_halo = first_halo_ = leaf.block_count() * block_size;
    const std::span<const uint32_t> corners = read_corners(surface, leaf_index, stencil);
    stencil.halo = halo_;
    const bool may_be_short = surface.all_triangles() && stencil.local_count() <= 0xffff;
    if (!(may_be_short && ShortFans(corners, leaf.size()).trace(stencil))) {
      read_sectors(surface, leaf, corners);
      trace_fans(leaf, stencil);
    }
    stencil.with_rows([&](const auto* rows) { link_blocks(rows, stencil); });
  }

 private:
  /// One face at one own point. A polygon has more corners between `next` and `previous`, which are
  /// a run of between_.
  struct Sector {
    uint32_t next, previous;
    uint32_t between = 0, between_count = 0;
    uint32_t earlier;  ///< The point's sector before this one, or no_index
  };
  struct Successor {
    uint32_t point = no_index;  ///< Whose fan this entry belongs to
    uint32_t previous = 0;
    uint32_t sector = 0;
  };

  uint32_t halo_number(Slot slot) {
    const uint32_t number = halo_numbers_.find_or_add(slot.bits, halo_.size());
    if (number == halo_.size()) halo_.push_back(slot);
    return first_halo_ + number;
  }

  /// The local number of each corner of the leaf's faces. It also finds the halo and the anchors.
  std::span<const uint32_t> read_corners(const Surface& surface, uint32_t leaf, Stencil& stencil) {
    const std::vector<uint32_t>& faces = surface.leaf(leaf).members().faces;
    size_t corner_count = 3 * faces.size();
    if (!surface.all_triangles()) {
      for (const uint32_t face : faces) corner_count += surface.face(face).size() - 3;
    }
    halo_.clear();
    halo_numbers_.clear();
    locals_.resize(std::max(locals_.size(), corner_count));

    // One short loop for each table lets its cache misses overlap.
    const Surface::Topology& tables = surface.topology();
    const std::span<uint32_t> locals(locals_.data(), corner_count);
    const bool all_triangles = surface.all_triangles();
    uint32_t* local = locals.data();
    if (all_triangles) {
      for (const uint32_t index : faces) {
        const size_t first = size_t{3} * index;
        *local++ = tables.corners[first];
        *local++ = tables.corners[first + 1];
        *local++ = tables.corners[first + 2];
      }
    } else {
      for (const uint32_t index : faces) {
        const CornerRange face = surface.face(index);
        for (uint32_t c = face.begin; c < face.end; ++c) *local++ = c;
      }
      tables.corners.look_up(locals);
    }
    for (uint32_t& each : locals) each = tables.slot_of_point[tables.point_of_vertex[each]];
    // The few corners in the halo are set aside, without a branch that would often be mispredicted.
    outside_.resize(locals_.size());
    uint32_t* outside = outside_.data();
    const uint32_t first_slot = Slot::at(leaf, 0).bits;
    for (uint32_t i = 0; i < corner_count; ++i) {
      *outside = i;
      outside += (locals[i] ^= first_slot) >= max_leaf_size;
    }
    for (const uint32_t i : std::span(outside_.data(), outside)) {
      locals[i] = halo_number({locals[i] ^ first_slot});
    }

    stencil.face_anchors.resize(faces.size());
    local = locals.data();
    const uint32_t first_halo = first_halo_;  // A byte's store might otherwise change it.
    uint8_t* anchor = stencil.face_anchors.data();
    for (const uint32_t face : faces) {
      *anchor++ = *local < first_halo ? *local : Stencil::not_ours;
      local += all_triangles ? 3 : surface.face(face).size();
    }
    return locals;
  }

  void read_sectors(const Surface& surface, const Leaf& leaf, std::span<const uint32_t> corners) {
    between_.clear();
    sectors_.resize(std::max(sectors_.size(), corners.size()));
    last_sector_.fill(no_index);
    fan_size_.fill(0);
    most_steps_.fill(0);
    uint32_t sector_count = 0;
    const auto add_sector = [&](uint32_t point, Sector sector) {
      // Halo points share one more list, never read, which is cheaper than a branch.
      point = std::min(point, first_halo_);
      sector.earlier = last_sector_[point];
      sectors_[last_sector_[point] = sector_count++] = sector;
      ++fan_size_[point];
      most_steps_[point] += 3 + sector.between_count;
    };
    const uint32_t* local = corners.data();
    for (const uint32_t face : leaf.members().faces) {
      const uint32_t sides = surface.face(face).size();
      if (sides == 3) {
        add_sector(local[0], {.next = local[1], .previous = local[2]});
        add_sector(local[1], {.next = local[2], .previous = local[0]});
        add_sector(local[2], {.next = local[0], .previous = local[1]});
      } else {
        // Written out twice, any corner's opposite corners are one run.
        const auto start = static_cast<uint32_t>(between_.size());
        for (int lap = 0; lap < 2; ++lap) between_.insert(between_.end(), local, local + sides);
        for (uint32_t k = 0; k < sides; ++k) {
          add_sector(local[k], {between_[start + k + 1], between_[start + k + sides - 1],
                                start + k + 2, sides - 3});
        }
      }
      local += sides;
    }
  }

  void trace_fans(const Leaf& leaf, Stencil& stencil) {
    successor_.assign(first_halo_ + halo_.size(), {});
    row_count_ = 0;
    edge_lanes_.clear();
    for (uint32_t block = 0; block < leaf.block_count(); ++block) {
      add_block(block, stencil);
      stencil.first_row[block + 1] = row_count_;
    }
    stencil.set_rows<uint32_t>({rows_.data(), row_count_});
    stencil.edge_lanes.assign(edge_lanes_.begin(), edge_lanes_.begin() + row_count_);
  }

  void add_block(uint32_t block, Stencil& stencil) {
    // Room for the longest loop that any of its points can have, rounded up to be even.
    const size_t first = row_count_;
    const uint32_t* steps = &most_steps_[block * block_size];
    const size_t room = first + *std::max_element(steps, steps + block_size) + 2;
    rows_.resize(std::max(rows_.size(), room));
    edge_lanes_.resize(std::max(edge_lanes_.size(), room));
    Stencil::Row<uint32_t>* rows = &rows_[first];
    uint8_t* edge_lanes = &edge_lanes_[first];

    uint32_t lengths[block_size];
    for (uint32_t lane = 0; lane < block_size; ++lane) {
      const uint32_t point = block * block_size + lane;
      uint32_t row = 0;
      const auto step = [&](uint32_t local, bool is_edge) {
        rows[row][lane] = local;
        edge_lanes[row++] |= static_cast<uint8_t>(is_edge) << lane;
      };
      if (!trace_closed_fan(point, step)) {
        for (; row > 0; --row) edge_lanes[row - 1] &= ~(1 << lane);
        trace_any_fan(point, step, stencil);
      }
      lengths[lane] = row;
    }
    const uint32_t height = (std::ranges::max(lengths) + 1) & ~1u;
    for (uint32_t lane = 0; lane < block_size; ++lane) {
      for (uint32_t row = lengths[lane]; row < height; ++row) rows[row][lane] = rows[row - 1][lane];
    }
    row_count_ += height;
  }

  template <class AddStep>
  void cross_sector(const Sector& sector, const AddStep& step) const {
    for (uint32_t i = 0; i < sector.between_count; ++i) step(between_[sector.between + i], false);
  }

  /// Where each face leads on to the next and the last to the first.
  template <class AddStep>
  bool trace_closed_fan(uint32_t point, const AddStep& step) {
    if (fan_size_[point] == 0) return false;
    for (uint32_t s = last_sector_[point]; s != no_index; s = sectors_[s].earlier) {
      successor_[sectors_[s].next] = {point, sectors_[s].previous, s};
    }
    if (successor_[point].point == point) return false;
    const uint32_t start = sectors_[last_sector_[point]].next;
    uint32_t at = start;
    for (uint32_t left = fan_size_[point]; left > 0; --left) {
      Successor& successor = successor_[at];
      if (successor.point != point) return false;
      successor.point = no_index;
      step(at, true);
      if (!between_.empty()) cross_sector(sectors_[successor.sector], step);
      at = successor.previous;
    }
    return at == start;
  }

  /// Goes round each face in turn, returning to the point between them.
  template <class AddStep>
  void trace_any_fan(uint32_t point, const AddStep& step, Stencil& stencil) {
    uses_.resize(successor_.size());
    for (uint32_t s = last_sector_[point]; s != no_index; s = sectors_[s].earlier) {
      const Sector& sector = sectors_[s];
      step(point, false);
      step(sector.next, uses_[sector.next]++ == 0 && sector.next != point);
      cross_sector(sector, step);
      step(sector.previous, uses_[sector.previous]++ == 0 && sector.previous != point);
    }
    if (fan_size_[point] == 0) step(point, false);

    Stencil::Border border{point};
    uint32_t open_edges = 0;
    for (uint32_t s = last_sector_[point]; s != no_index; s = sectors_[s].earlier) {
      for (const uint32_t end : {sectors_[s].next, sectors_[s].previous}) {
        if (uses_[end] == 1 && end != point) border.neighbours[open_edges++ % 2] = end;
        uses_[end] = 0;
      }
    }
    if (open_edges > 0)
      stencil.borders.push_back(open_edges == 2 ? border : Stencil::Border{point});
  }

  template <class Row>
  void link_blocks(const Row* rows, Stencil& stencil) {
    // Which own blocks have each local point in their loops.
    block_bits_.assign(stencil.local_count(), 0);
    BlockSet* block_bits = block_bits_.data();
    const uint32_t blocks = first_halo_ / block_size;
    for (uint32_t block = 0; block < blocks; ++block) {
      const Row* end = rows + stencil.first_row[block + 1];
      for (const Row* row = rows + stencil.first_row[block]; row != end; ++row) {
#pragma GCC unroll 8
        for (const uint32_t local : *row) block_bits[local] |= BlockSet{1} << block;
      }
    }
    for (uint32_t block = 0; block < blocks; ++block) {
      BlockSet adjacent = BlockSet{1} << block;
      for (uint32_t i = 0; i < block_size; ++i) adjacent |= block_bits[block * block_size + i];
      stencil.adjacent_blocks[block] = adjacent;
    }
    stencil.links.reserve(8);
    for (size_t i = 0; i < halo_.size(); ++i) {
      auto link = std::ranges::find(stencil.links, halo_[i].leaf(), &Stencil::Link::leaf);
      if (link == stencil.links.end()) link = stencil.links.insert(link, {halo_[i].leaf()});
      link->ours |= block_bits_[first_halo_ + i];
      link->theirs |= BlockSet{1} << halo_[i].index() / block_size;
    }
  }

  uint32_t first_halo_ = 0;
  std::vector<Slot> halo_;
  IndexMap halo_numbers_;
  std::vector<uint32_t> locals_, outside_, between_, uses_;
  std::vector<Sector> sectors_;
  std::array<uint32_t, max_leaf_size + 1> last_sector_{}, fan_size_{}, most_steps_{};
  size_t row_count_ = 0;
  std::vector<Successor> successor_;
  std::vector<BlockSet> block_bits_;
  std::vector<Stencil::Row<uint32_t>> rows_;
  std::vector<uint8_t> edge_lanes_;
};

}  // namespace

Stencil::Stencil(const Surface& surface, uint32_t leaf) {
  thread_local StencilBuilder builder;
  builder.build(surface, leaf, *this);
}

}  // namespace moulage
