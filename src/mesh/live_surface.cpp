#include "moulage/mesh/live_surface.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "moulage/mesh/leaf_kernels.h"

namespace moulage {

LiveSurface::LiveSurface(Surface surface, const Context& context) : surface_(std::move(surface)) {
  std::vector<uint32_t> leaves(surface_.leaf_count());
  std::iota(leaves.begin(), leaves.end(), 0);
  rebuild(leaves, context);
}

void LiveSurface::edit(std::span<const uint32_t> leaves, const Context& context,
                       FunctionRef<PointSet(size_t, Leaf&)> change) {
  std::vector<Leaf*> edited(leaves.size());
  for (size_t i = 0; i < leaves.size(); ++i) {
    edited[i] = &surface_.edit_leaves().edit(leaves[i]);
    mark_dirty(leaves[i]);
  }
  std::vector<PointSet> moved(leaves.size());
  context.parallel_each(leaves.size(), grain(leaves.size()),
                        [&](size_t i) { moved[i] = change(i, *edited[i]); });
  mark_moved(leaves, moved);
  refresh(context);
}

void LiveSurface::edit_topology(const Context& context,
                                FunctionRef<std::vector<uint32_t>(Surface&)> change) {
  rebuild(change(surface_), context);
}

void LiveSurface::restore(Surface surface, const Context& context) {
  if (!surface.is_related_to(surface_)) {
    *this = LiveSurface(std::move(surface), context);
    return;
  }
  const Surface old = std::exchange(surface_, std::move(surface));
  std::vector<uint32_t> reshaped, moved;
  surface_.leaves().for_each_unshared(old.leaves(), [&](size_t i) {
    if (i >= std::min<size_t>(old.leaf_count(), tree_.size()) ||
        !surface_.leaf(i).shares_members(old.leaf(i))) {
      reshaped.push_back(i);
    }
    if (i >= old.leaf_count() || !surface_.leaf(i).shares_positions(old.leaf(i))) {
      moved.push_back(i);
    }
    if (i < is_dirty_.size()) mark_dirty(i);
  });
  rebuild(reshaped, context);
  std::vector<PointSet> points(moved.size());
  for (size_t i = 0; i < moved.size(); ++i) {
    points[i].blocks = surface_.leaf(moved[i]).all_blocks();
    points[i].lanes.fill(0xff);
  }
  mark_moved(moved, points);
  refresh(context);
}

std::vector<uint32_t> LiveSurface::take_dirty() {
  for (const uint32_t leaf : dirty_leaves_) is_dirty_[leaf] = 0;
  std::vector<uint32_t> dirty = dirty_leaves_;
  dirty_leaves_.clear();
  return dirty;
}

void LiveSurface::search_faces(FunctionRef<double(const Box&)> distance, const double& limit,
                               FunctionRef<void(uint32_t)> visit) const {
  tree_.search(distance, limit, [&](uint32_t index) {
    const Leaf& leaf = surface_.leaf(index);
    const FanBoxes fans(surface_, index, stencil(index));
    std::array<double, 256> how_far{};
    for (uint32_t i = 0; i < leaf.size(); ++i) how_far[i] = distance(fans[i]);
    const double nearest = *std::min_element(how_far.begin(), how_far.begin() + leaf.size());
    if (nearest > limit || nearest == infinity) return;
    how_far[Stencil::not_ours] = infinity;

    // The nearest fans go first, since what they find usually rules out the rest.
    const std::vector<uint8_t>& anchors = stencil(index).face_anchors;
    for (size_t i = 0; i < anchors.size(); ++i) {
      if (how_far[anchors[i]] == nearest) visit(leaf.members().faces[i]);
    }
    for (size_t i = 0; i < anchors.size(); ++i) {
      const double far = how_far[anchors[i]];
      if (far <= limit && far != nearest && far != infinity) visit(leaf.members().faces[i]);
    }
  });
}

void LiveSurface::rebuild(std::span<const uint32_t> leaves, const Context& context) {
  const uint32_t count = surface_.leaf_count();
  const auto is_gone = [&](uint32_t leaf) { return leaf >= count; };
  std::erase_if(stale_leaves_, is_gone);
  std::erase_if(dirty_leaves_, is_gone);
  caches_.resize(count);
  stale_blocks_.resize(count);
  is_dirty_.resize(count);

  const size_t known = tree_.size();
  std::vector<Box> added(count - std::min<size_t>(count, known));
  context.parallel_each(leaves.size(), 4, [&](size_t i) {
    const uint32_t index = leaves[i];
    const Leaf& leaf = surface_.leaf(index);
    Cache& cache = caches_[index];
    cache = {Stencil(surface_, index),
             std::make_unique_for_overwrite<Vec3Block[]>(leaf.block_count())};
    const Box box =
        refresh_leaf(surface_, index, cache.stencil, leaf.all_blocks(), cache.normals.get());
    if (index < known) {
      tree_.set_box(index, box);
    } else {
      added[index - known] = box;
    }
  });
  for (const uint32_t leaf : leaves) mark_dirty(leaf, surface_.leaf(leaf).all_blocks());

  if (count < known || added.size() > known / 4) {
    std::vector<Box> boxes(count);
    for (uint32_t i = 0; i < count; ++i) boxes[i] = i < known ? tree_.box(i) : added[i - known];
    tree_ = BoxTree(boxes);
  } else {
    for (const Box& box : added) tree_.add(box);
    tree_.refit(leaves);
  }
}

void LiveSurface::mark_moved(std::span<const uint32_t> leaves, std::span<const PointSet> moved) {
  // The rim of a wide edit is a small share of it. Tracing that on one thread would cost more than
  // it saves, so there every block that borders a moved one is stale.
  constexpr size_t most_traced_leaves = 128;
  for (size_t i = 0; i < leaves.size(); ++i) mark_stale(leaves[i], moved[i].blocks);
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (i + 8 < leaves.size()) __builtin_prefetch(&stencil(leaves[i + 8]).links);
    if (i + 4 < leaves.size()) __builtin_prefetch(stencil(leaves[i + 4]).links.data());
    if (moved[i].blocks == 0) continue;
    if (leaves.size() <= most_traced_leaves) {
      mark_neighbours(leaves[i], moved[i]);
      continue;
    }
    const Stencil& around = stencil(leaves[i]);
    BlockSet adjacent = 0;
    if (moved[i].blocks != (BlockSet{1} << around.first_halo / block_size) - 1) {
      for_each_block(moved[i].blocks,
                     [&](uint32_t block) { adjacent |= around.adjacent_blocks[block]; });
    }
    mark_stale(leaves[i], adjacent);
    for (const Stencil::Link& link : around.links) {
      if (link.ours & moved[i].blocks) mark_stale(link.leaf, link.theirs);
    }
  }
}

void LiveSurface::mark_neighbours(uint32_t leaf, const PointSet& moved) {
  // Only at the rim of what moved can a loop lead to a block that is not stale yet.
  const Stencil& around = stencil(leaf);
  const uint32_t blocks = around.first_halo / block_size;
  const BlockSet fresh = ~stale_blocks_[leaf] & ((BlockSet{1} << blocks) - 1);
  BlockSet rim = 0;
  for_each_block(fresh, [&](uint32_t block) { rim |= around.adjacent_blocks[block]; });
  for (const Stencil::Link& link : around.links) {
    rim |= (link.theirs & ~stale_blocks_[link.leaf]) != 0 ? link.ours : 0;
  }
  rim &= moved.blocks;
  if (rim == 0) return;

  // The loops of points that stayed write to a second half, which is cheaper than a branch.
  const auto count = static_cast<uint32_t>(around.local_count());
  reached_.assign(2 * size_t{count}, 0);
  uint8_t* const reached = reached_.data();
  around.with_rows([&](const auto* rows) {
    for_each_block(rim, [&](uint32_t block) {
      const auto *begin = rows + around.first_row[block], *end = rows + around.first_row[block + 1];
      const uint32_t stayed = ~uint32_t{moved.lanes[block]};
      uint8_t* halves[block_size];
#pragma GCC unroll 8
      for (uint32_t i = 0; i < block_size; ++i)
        halves[i] = reached + size_t{stayed >> i & 1} * count;
      for (const auto* row = begin; row != end; ++row) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < block_size; ++i) halves[i][(*row)[i]] = 1;
      }
    });
  });

  BlockSet own = 0;
  for_each_block(fresh, [&](uint32_t block) {
    uint64_t eight = 0;
    std::memcpy(&eight, reached + size_t{block} * block_size, sizeof eight);
    own |= BlockSet{eight != 0} << block;
  });
  mark_stale(leaf, own);
  const uint8_t* flag = reached + around.first_halo;
  for (const Slot slot : around.halo) {
    mark_stale(slot.leaf(), BlockSet{*flag++} << slot.index() / block_size);
  }
}

inline void LiveSurface::mark_stale(uint32_t leaf, BlockSet blocks) {
  const BlockSet before = stale_blocks_[leaf];
  if (before == 0 && blocks != 0) [[unlikely]] {
    stale_leaves_.push_back(leaf);
  }
  stale_blocks_[leaf] = before | blocks;
}

void LiveSurface::mark_dirty(uint32_t leaf, BlockSet blocks) {
  if (!std::exchange(is_dirty_[leaf], 1)) {
    dirty_leaves_.push_back(leaf);
    caches_[leaf].dirty_blocks = 0;
  }
  if (blocks != 0) caches_[leaf].dirty_blocks |= blocks;
}

void LiveSurface::refresh(const Context& context) {
  // In order, a leaf comes to the thread that edited it, and its halo is in that core's cache.
  std::ranges::sort(stale_leaves_);
  for (const uint32_t leaf : stale_leaves_) mark_dirty(leaf);
  context.parallel_each(stale_leaves_.size(), grain(stale_leaves_.size()), [&](size_t i) {
    const uint32_t leaf = stale_leaves_[i];
    const BlockSet blocks = stale_blocks_[leaf] & surface_.leaf(leaf).all_blocks();
    caches_[leaf].dirty_blocks |= blocks;
    tree_.set_box(leaf,
                  refresh_leaf(surface_, leaf, stencil(leaf), blocks, caches_[leaf].normals.get()));
  });
  tree_.refit(stale_leaves_);
  for (const uint32_t leaf : stale_leaves_) stale_blocks_[leaf] = 0;
  stale_leaves_.clear();
}

}  // namespace moulage
