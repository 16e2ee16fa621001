#include "moulage/sculpt/footprint.h"

#include <algorithm>
#include <bitset>
#include <optional>

#include "moulage/sculpt/weights.h"

namespace moulage::sculpt {
namespace {

/// What it held is let go first, and its spare room is never touched.
template <class Block>
void make_room(std::vector<Block>& scratch, size_t blocks) {
  if (scratch.capacity() < blocks) {
    scratch = std::vector<Block>();
    scratch.reserve(2 * blocks);
  }
  scratch.resize(std::max(scratch.size(), blocks));
}

/// `leaves` are those that the copy may reach.
void find_nearest(const LiveSurface& surface, const Placement& placement, double radius,
                  std::span<BoxTree::Near> leaves, DabCopy& copy) {
  double least = radius * radius;
  std::optional<Slot> nearest;
  // The nearest box goes first, since what it holds usually rules out the rest.
  const auto first = std::ranges::min_element(leaves, {}, &BoxTree::Near::distance_squared);
  if (first != leaves.end()) std::swap(*first, leaves[0]);
  const double stretch = placement.least_stretch * placement.least_stretch * (1 - 1e-9);
  for (const auto [to_box, leaf] : leaves) {
    if (to_box * stretch > least) continue;
    const auto [far, index] =
        nearest_in_leaf({surface.surface().leaf(leaf), nullptr, placement}, copy.center);
    if (far < least || (far == least && nearest && leaf < nearest->leaf())) {
      least = far;
      nearest = Slot::at(leaf, index);
    }
  }
  copy.nearest = nearest.value_or(Slot());
  copy.nearest_normal =
      nearest ? normalized(placement.normals * surface.normal(*nearest)) : Vec3(0);
}

}  // namespace

void Footprint::place(const LiveSurface& surface, const Placement& placement,
                      std::span<DabCopy> copies, double radius) {
  pairs_.clear();
  const double reach = radius / placement.least_stretch;
  for (uint32_t copy = 0; copy < copies.size(); ++copy) {
    const auto leaves = surface.tree().find_near(copies[copy].center, reach * reach, near_);
    for (const BoxTree::Near& leaf : leaves) pairs_.push_back(uint64_t{leaf.item} << 32 | copy);
    find_nearest(surface, placement, radius, leaves, copies[copy]);
  }
  if (!std::ranges::is_sorted(pairs_)) std::ranges::sort(pairs_);

  leaves_.clear();
  first_patch_.clear();
  patches_.clear();
  size_t blocks = 0;
  for (const uint64_t pair : pairs_) blocks += surface.surface().leaf(pair >> 32).block_count();
  make_room(weights_, blocks);
  NumberBlock* weights = weights_.data();
  for (const uint64_t pair : pairs_) {
    const auto leaf = static_cast<uint32_t>(pair >> 32);
    if (leaves_.empty() || leaves_.back() != leaf) {
      leaves_.push_back(leaf);
      first_patch_.push_back(patches_.size());
    }
    patches_.push_back({leaf, static_cast<uint32_t>(pair), weights});
    weights += surface.surface().leaf(leaf).block_count();
  }
  first_patch_.push_back(patches_.size());
}

void Footprint::reserve_pulls(const Surface& surface) {
  first_pull_.clear();
  size_t blocks = 0;
  for (const uint32_t leaf : leaves_) {
    first_pull_.push_back(blocks);
    blocks += surface.leaf(leaf).block_count();
  }
  make_room(pulls_, blocks);
}

void Footprint::keep_connected(const LiveSurface& surface, std::span<const DabCopy> copies) {
  std::vector<std::bitset<max_leaf_size>> reached(patches_.size());
  std::vector<std::pair<uint32_t, uint32_t>> frontier;  // A patch, and a point of its leaf
  const auto reach = [&](uint32_t patch, uint32_t point) {
    const bool weighted = (patches_[patch].blocks >> point / block_size & 1) != 0 &&
                          get(patches_[patch].weights, point) > 0;
    if (!weighted || reached[patch][point]) return;
    reached[patch][point] = true;
    frontier.emplace_back(patch, point);
  };
  const auto reach_slot = [&](Slot slot, uint32_t copy) {
    const uint64_t pair = uint64_t{slot.leaf()} << 32 | copy;
    const auto found = std::ranges::lower_bound(pairs_, pair);
    if (found != pairs_.end() && *found == pair) reach(found - pairs_.begin(), slot.index());
  };

  for (uint32_t copy = 0; copy < copies.size(); ++copy) reach_slot(copies[copy].nearest, copy);
  while (!frontier.empty()) {
    const auto [patch, point] = frontier.back();
    frontier.pop_back();
    const Stencil& stencil = surface.stencil(patches_[patch].leaf);
    stencil.for_each_neighbour(point, [&](uint32_t local) {
      if (local < stencil.first_halo) return reach(patch, local);
      reach_slot(stencil.halo[local - stencil.first_halo], patches_[patch].copy);
    });
  }

  for (size_t i = 0; i < patches_.size(); ++i) {
    for_each_block(patches_[i].blocks, [&](uint32_t block) {
      for (uint32_t point = block * block_size; point < (block + 1) * block_size; ++point) {
        if (!reached[i][point]) put(patches_[i].weights, point, 0);
      }
    });
  }
}

}  // namespace moulage::sculpt
