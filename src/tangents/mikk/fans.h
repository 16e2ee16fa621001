#pragma once

#include <span>
#include <vector>

#include "moulage/tangents/mikk/rings.h"
#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// One of the corners at a vertex, joined to those across its two edges. Each has at most one
/// neighbour a side, so they form fans, open or closed.
struct Member {
  uint32_t corner;
  uint32_t beside[2];  ///< Places in the list of members, or none
};

/// Calls join(member) outwards from `seed`, each way until it returns false or the fan ends. It
/// must refuse a member that it has already taken.
template <class Join>
void flood(std::span<const Member> members, uint32_t seed, const Join& join) {
  for (int side = 0; side < 2; ++side) {
    uint32_t at = members[seed].beside[side];
    while (at != none && join(at)) at = members[at].beside[side];
  }
}

/// The fans and groups at one vertex, of any shape, found in linear time. It keeps its memory from
/// one vertex to the next.
class Fans {
 public:
  Fans(const Rings& rings, Shares shares) : rings_(rings), shares_(shares) {}

  void visit(uint32_t vertex);

  /// The corners that are not set aside, in ascending order.
  [[nodiscard]] std::span<const Member> members() const { return {members_.data(), count_}; }
  /// A group is named by its seed: its first member that is no wildcard. None: in no group.
  [[nodiscard]] uint32_t seed_of(uint32_t member) const { return seeds_[member]; }

 private:
  void collect(uint32_t vertex);
  void pair_edges();
  void form_groups();

  const Rings& rings_;
  Shares shares_;
  uint32_t count_ = 0;
  std::vector<Member> members_;
  std::vector<uint32_t> seeds_;
  std::vector<uint32_t> table_;
};

}  // namespace moulage::mikk
