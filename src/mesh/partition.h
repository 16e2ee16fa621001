#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/core/math.h"

namespace moulage {

/// Reorders `points`, which are indices of distinct positions, along a Morton curve, and cuts them
/// into compact runs that each fit a leaf. Returns where each run ends.
[[nodiscard]] std::vector<uint32_t> partition_into_leaves(std::span<uint32_t> points,
                                                          std::span<const Vec3> positions,
                                                          const Context& context);

struct WeldedLeaves {
  std::vector<uint32_t> point_of_vertex;  ///< As weld() gives it, or empty if none coincide
  std::vector<uint32_t> points, ends;     ///< As partition_into_leaves() gives them
};

/// Welds and partitions at once, since the curve brings vertices that coincide together.
[[nodiscard]] WeldedLeaves weld_into_leaves(std::span<const Vec3> positions,
                                            const Context& context);

}  // namespace moulage
