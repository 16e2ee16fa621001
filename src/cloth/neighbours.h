#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "moulage/cloth/points.h"

namespace moulage::cloth {

/// Which points may lie within a distance of each other.
///
/// A spatial hash looks `skin` further than asked, so its answer holds
/// until points have moved that far against each other (Verlet, 1967). The answer is kept as
/// differences of index, for a block of points at a time: in cloth, when i is near i + k, then i +
/// 1 is usually near i + 1 + k, so a kernel tests a whole block with plain loads and no gathers.
class Neighbours {
 public:
  Neighbours() = default;
  Neighbours(double distance, double skin) : distance_(distance), skin_(skin) {}

  /// Makes offsets() hold for these positions, by searching again if they have moved too far.
  void update(const Points& points, const Context& context);

  /// In rising order, j − i for every point i of the block and every other point j within the
  /// distance of it, and for some that are further.
  [[nodiscard]] std::span<const int32_t> offsets(size_t block) const { return offsets_[block]; }

 private:
  [[nodiscard]] bool is_stale(const Points& points, const Context& context);
  void search(const Points& points, const Context& context);

  double distance_ = 0;
  double skin_ = 0;
  Points searched_;         ///< The positions at the last search
  std::vector<Box> drift_;  ///< Around each task's moves since then
  std::vector<std::vector<int32_t>> offsets_;
};

}  // namespace moulage::cloth
