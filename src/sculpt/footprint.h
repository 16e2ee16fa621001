#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/live_surface.h"
#include "moulage/sculpt/patch.h"

namespace moulage::sculpt {

/// Where a dab and its copies lie on a surface: a patch for each copy in each leaf that it may
/// reach. It keeps its memory from one dab to the next.
class Footprint {
 public:
  /// Lays out patches, without weights yet, and finds each copy's nearest point.
  void place(const LiveSurface& surface, const Placement& placement, std::span<DabCopy> copies,
             double radius);

  /// Ascending, so that sums do not depend on the shape of the search tree.
  [[nodiscard]] std::span<const uint32_t> leaves() const { return leaves_; }
  [[nodiscard]] std::span<Patch> patches() { return patches_; }
  /// Those of leaves()[i].
  [[nodiscard]] std::span<Patch> patches(size_t i) {
    return {patches_.data() + first_patch_[i], patches_.data() + first_patch_[i + 1]};
  }
  /// Scratch memory for each block of leaves()[i], once reserve_pulls() was called.
  [[nodiscard]] Vec3Block* pulls(size_t i) { return pulls_.data() + first_pull_[i]; }
  void reserve_pulls(const Surface& surface);

  /// Takes the weight from points that no chain of weighted points joins to their copy's nearest.
  void keep_connected(const LiveSurface& surface, std::span<const DabCopy> copies);

 private:
  std::vector<BoxTree::Near> near_;
  std::vector<uint64_t> pairs_;
  std::vector<uint32_t> leaves_, first_patch_, first_pull_;
  std::vector<Patch> patches_;
  std::vector<NumberBlock> weights_;
  std::vector<Vec3Block> pulls_;
};

}  // namespace moulage::sculpt
