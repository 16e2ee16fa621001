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

}  // namespace moulage
