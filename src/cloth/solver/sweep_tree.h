#pragma once

#include <span>
#include <vector>

#include "moulage/cloth/solver/quad.h"
#include "moulage/core/function_ref.h"

namespace moulage::cloth {

/// The straight paths of all points through one step: the cloth's, then the obstacles'.
struct Sweep {
  Quads start;  ///< With the point's radius, which is negated on an obstacle
  Quads end;
  Quads rest;  ///< With the number of the cloth's connected part, or −1 on an obstacle
};

/// Sixteen boxes, each at the start and at the end of a step. Two boxes can meet only if no axis
/// parts them at both times, so cloth that moves as one costs no more than cloth at rest.
struct alignas(64) BoxBlock {
  Lanes<float> low[6], high[6];  ///< x, y and z at the start, then at the end
};

/// A BoxBlock in a quarter of the room: in 255ths of its own bounds, rounded outwards.
struct alignas(64) PackedBoxes {
  Lanes<uint8_t> low[6], high[6];
};

/// A tree with sixteen branches a node, over vertices, edges or triangles: its *features*.
struct SweepTree {
  struct Leaf {
    Lanes<uint32_t> at[3];  ///< The features' points, of which the last repeats up to three
  };
  struct Level {
    hwy::AlignedVector<BoxBlock> boxes;  ///< Those of the first level are in `packed`
    std::vector<uint16_t> marked;        ///< A bit for each box
  };

  /// The most pairs that find_pairs() gives at once.
  static constexpr size_t most_found = 768;

  size_t corners = 0;
  size_t count = 0;
  std::vector<Leaf> leaves;
  /// The same with knots for points, if any differ. Features that share a knot never pair.
  std::vector<Leaf> knotted;
  hwy::AlignedVector<PackedBoxes> packed;  ///< For each leaf
  std::vector<Level> levels;  ///< The features' boxes, then their leaves', and so on; two or more

  SweepTree() = default;
  /// `features` has `corners` points for each. Those with near `places` share a leaf. `knots` gives
  /// a number for each point, which points that are sewn together share.
  SweepTree(size_t corners, std::span<const uint32_t> features, std::span<const Vec3f> places,
            std::span<const uint32_t> knots);

  /// Leaves go to threads sixteen at a time.
  [[nodiscard]] size_t tasks() const { return batches_for(leaves.size()); }
};

/// How far a box reaches beyond its feature.
struct Reach {
  float most_radius = 0;  ///< Its points' radius counts up to this
  float margin = 0;
};

/// Fits one task's leaves to the sweep, and marks their features. With `moved`, a flag for each
/// point, it fits only the leaves that have such a point, and marks only those features.
void fit_leaves(SweepTree& tree, size_t task, const Sweep& sweep, Reach reach,
                const uint8_t* moved = nullptr);
/// Follows fit_leaves() of every task.
void fit_branches(SweepTree& tree);

/// Finds the pairs of a feature in one task of `first` and any of `second` whose boxes meet, and
/// of which at least one is marked. Within one tree, each pair is found once. They come some
/// hundreds at a time, as places: 16·leaf + lane.
void find_pairs(const SweepTree& first, size_t task, const SweepTree& second,
                FunctionRef<void(std::span<const uint32_t>, std::span<const uint32_t>)> found);

}  // namespace moulage::cloth
