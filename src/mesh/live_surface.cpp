#include "moulage/mesh/live_surface.h"

#include <algorithm>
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
                       FunctionRef<BlockSet(size_t, Leaf&)> change) {
  struct Job {
    Leaf* leaf;
    BlockSet moved;
  };
  std::vector<Job> jobs(leaves.size());
  for (size_t i = 0; i < leaves.size(); ++i) {
    jobs[i].leaf = &surface_.edit_leaves().edit(leaves[i]);
    mark_dirty(leaves[i]);
  }
  context.parallel_each(jobs.size(), grain(jobs.size()),
                        [&](size_t i) { jobs[i].moved = change(i, *jobs[i].leaf); });
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (i + 8 < leaves.size()) __builtin_prefetch(&stencil(leaves[i + 8]).links);
    if (i + 4 < leaves.size()) __builtin_prefetch(stencil(leaves[i + 4]).links.data());
    if (jobs[i].moved != 0) mark_moved(leaves[i], jobs[i].moved);
  }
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
  for (const uint32_t leaf : moved) mark_moved(leaf, surface_.leaf(leaf).all_blocks());
  refresh(context);
}

std::vector<uint32_t> LiveSurface::take_dirty() {
  for (const uint32_t leaf : dirty_leaves_) is_dirty_[leaf] = 0;
  return std::exchange(dirty_leaves_, {});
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

void LiveSurface::mark_moved(uint32_t leaf, BlockSet blocks) {
  const Stencil& around = stencil(leaf);
  BlockSet adjacent = blocks;
  if (blocks != (BlockSet{1} << around.first_halo / block_size) - 1) {
    for_each_block(blocks, [&](uint32_t block) { adjacent |= around.adjacent_blocks[block]; });
  }
  mark_stale(leaf, adjacent);
  for (const Stencil::Link& link : around.links) {
    if (link.ours & blocks) mark_stale(link.leaf, link.theirs);
  }
}

void LiveSurface::mark_stale(uint32_t leaf, BlockSet blocks) {
  if (blocks != 0 && stale_blocks_[leaf] == 0) stale_leaves_.push_back(leaf);
  stale_blocks_[leaf] |= blocks;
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
