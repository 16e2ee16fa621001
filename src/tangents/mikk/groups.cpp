#include "moulage/tangents/mikk/groups.h"

#include <vector>

#include "moulage/tangents/mikk/fans.h"
#include "moulage/tangents/mikk/opposed.h"
#include "moulage/tangents/mikk/tangent.h"

namespace moulage::mikk {
namespace {

uint32_t flags_of(Four share) {
  return hn::ExtractLane(hn::BitCast(hn::Full128<uint32_t>(), share), 3);
}

float w_of(uint32_t flags) { return flags & flag::positive ? 1.0f : -1.0f; }

/// Proves, for nearly every vertex that has one, that its corners form a single fan. Each corner
/// is a step from one neighbour to the next, and the steps must make one path or one loop.
class FanProof {
 public:
  void add(uint32_t vertex, uint32_t from, uint32_t to) {
    steps_[place(from)] = {vertex, from, to, place(to)};
  }

  /// `ends` is the XOR of every `from` and `to`, which leaves that of a path's two ends.
  [[nodiscard]] bool holds(uint32_t vertex, uint32_t count, uint32_t start, uint32_t ends) const {
    uint32_t at = start, at_place = place(start);
    do {
      const Step& step = steps_[at_place];
      if (step.vertex != vertex || step.from != at) {
        // This is one end of the path, so go on from the other.
        if (ends == 0) return false;
        at ^= std::exchange(ends, 0);
        at_place = place(at);
      } else {
        if (count-- == 0) return false;
        at = step.to;
        at_place = step.to_place;
      }
    } while (at != start);
    return count == 0;
  }

 private:
  /// A step that another overwrites only makes the proof fail.
  struct Step {
    uint32_t vertex = none, from = none, to = none, to_place = 0;
  };
  static constexpr int bits = 10;
  static uint32_t place(uint32_t neighbour) { return neighbour * 0x9e3779b1 >> (32 - bits); }

  Step steps_[1 << bits];
};

/// Sums a vertex whose corners are all in one group and all agree, or are all in none. Returns
/// false, having changed nothing, for any other.
HWY_INLINE bool sum_easy_vertex(uint32_t vertex, Rings::Cursor first, Shares shares,
                                Four unassigned, FanProof& proof) {
  Four sum = hn::Zero(d4), all = sum;
  uint32_t count = 0, ends = 0;
  for (Rings::Cursor at = first; at; at.advance(), ++count) {
    const Four share = hn::LoadU(d4, shares[at.corner()]);
    sum += share;
    all = hn::Or(all, share);
    const uint32_t from = at.previous_vertex(), to = at.next_vertex();
    proof.add(vertex, from, to);
    ends ^= from ^ to;
  }
  const uint32_t flags = flags_of(all);
  Four tangent = unassigned;
  if (flags & flag::sign) {
    if (flags & (flag::wildcard | flag::set_aside) || (flags & flag::sign) == flag::sign ||
        flag::may_oppose(flags) || !proof.holds(vertex, count, first.previous_vertex(), ends))
      return false;
    tangent = finish_tangent(sum, w_of(flags));
  }
  for (Rings::Cursor at = first; at; at.advance()) hn::StoreU(tangent, d4, shares[at.corner()]);
  return true;
}

/// Sums any vertex that has a corner with a sign.
class VertexSummer {
 public:
  VertexSummer(const Triangles& triangles, const Rings& rings, Shares shares, Four unassigned,
               const Context& context)
      : rings_(rings),
        shares_(shares),
        fans_(rings, shares),
        opposed_(triangles, shares, context),
        unassigned_(unassigned) {}

  HWY_NOINLINE void sum(uint32_t vertex) {
    fans_.visit(vertex);
    const std::span<const Member> members = fans_.members();
    chain_groups();
    for (uint32_t i = 0; i < members.size(); ++i) {
      if (fans_.seed_of(i) == none) store(unassigned_, members[i].corner);
      if (firsts_[i] != none) sum_group(firsts_[i]);
    }
    fill_set_aside(vertex);
  }

 private:
  /// Lists each group's members in ascending order.
  void chain_groups() {
    const size_t count = fans_.members().size();
    firsts_.assign(count, none);
    laters_.resize(count);
    for (uint32_t i = count; i-- > 0;)
      if (fans_.seed_of(i) != none) laters_[i] = std::exchange(firsts_[fans_.seed_of(i)], i);
  }

  void sum_group(uint32_t first) {
    const std::span<const Member> members = fans_.members();
    Four sum = hn::Zero(d4);
    uint32_t flags = 0;
    for (uint32_t i = first; i != none; i = laters_[i]) {
      if (shares_.flags(members[i].corner) & flag::wildcard) continue;
      sum += hn::LoadU(d4, shares_[members[i].corner]);
      flags |= shares_.flags(members[i].corner);
    }
    const bool opposed = flag::may_oppose(flags);
    if (opposed) sum_opposed(first, sum);

    const Four tangent = finish_tangent(sum, w_of(flags));
    for (uint32_t i = first; i != none; i = laters_[i]) {
      const uint32_t corner = members[i].corner;
      const bool has_own_sum = opposed && !(shares_.flags(corner) & flag::wildcard);
      store(has_own_sum ? finish_tangent(hn::LoadU(d4, shares_[corner]), w_of(flags)) : tangent,
            corner);
    }
  }

  void sum_opposed(uint32_t first, Four sum) {
    corners_.clear();
    for (uint32_t i = first; i != none; i = laters_[i]) {
      const uint32_t corner = fans_.members()[i].corner;
      if (!(shares_.flags(corner) & flag::wildcard)) corners_.push_back(corner);
    }
    float total[4];
    hn::StoreU(sum, d4, total);
    opposed_.replace_shares(corners_, total);
  }

  /// Set-aside corners copy the first good one.
  void fill_set_aside(uint32_t vertex) {
    const std::span<const Member> members = fans_.members();
    const Four tangent = hn::LoadU(d4, shares_[members[0].corner]);
    size_t good = 0;
    for (Rings::Cursor at = rings_.around(vertex); at; at.advance()) {
      if (good < members.size() && members[good].corner == at.corner()) {
        ++good;
      } else {
        store(tangent, at.corner());
      }
    }
  }

  void store(Four tangent, uint32_t corner) const { hn::StoreU(tangent, d4, shares_[corner]); }

  const Rings& rings_;
  Shares shares_;
  Fans fans_;
  OpposedSums opposed_;
  Four unassigned_;
  std::vector<uint32_t> firsts_, laters_, corners_;
};

}  // namespace

void sum_groups(const Triangles& triangles, const Rings& rings, uint32_t begin, uint32_t end,
                Shares shares, const Context& context) {
  FanProof proof;
  const Four unassigned = hn::InsertLane(hn::LoadU(d4, default_tangent), 3,
                                         triangles.splits ? ungrouped : default_tangent[3]);
  VertexSummer summer(triangles, rings, shares, unassigned, context);
  for (uint32_t vertex = begin; vertex < end; ++vertex) {
    const Rings::Cursor first = rings.around(vertex);
    if (first && !sum_easy_vertex(vertex, first, shares, unassigned, proof)) summer.sum(vertex);
  }
}

}  // namespace moulage::mikk
