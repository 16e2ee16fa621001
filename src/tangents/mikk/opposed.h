#pragma once

#include <array>
#include <span>
#include <vector>

#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// Sums for a group in which some members may point opposite ways: each leaves out those whose
/// tangent or bitangent is opposite to its own. It keeps its memory from one group to the next.
class OpposedSums {
 public:
  OpposedSums(const Triangles& triangles, Shares shares, const Context& context)
      : triangles_(triangles), shares_(shares), context_(context) {}

  /// A member's projected tangent and bitangent.
  using Directions = std::array<float, 6>;

  /// Replaces the share of each of `corners` by its sum, not yet normalised, and keeps its flags.
  /// They are the group's members but for wildcards, in ascending order, and `total` is their sum.
  void replace_shares(std::span<const uint32_t> corners, const float* total);

 private:
  void choose_members(std::span<const uint32_t> corners);

  const Triangles& triangles_;
  Shares shares_;
  const Context& context_;
  std::vector<Directions> directions_;
  std::vector<uint32_t> chosen_;  ///< The members whose sums are worked out
  std::vector<uint32_t> sum_of_;  ///< For each member, a place in `chosen_`; none: the total
  std::vector<std::array<float, 3>> sums_;
};

}  // namespace moulage::mikk
