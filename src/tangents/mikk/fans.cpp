#include "moulage/tangents/mikk/fans.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace moulage::mikk {

void Fans::visit(uint32_t vertex) {
  collect(vertex);
  pair_edges();
  form_groups();
}

/// Until the edges are paired, a member's `beside` holds the vertex that follows it and its seed
/// holds the one before.
void Fans::collect(uint32_t vertex) {
  uint32_t count = 0;
  for (Rings::Cursor at = rings_.around(vertex); at; at.advance()) {
    if (count == members_.size()) {
      members_.resize(count + count / 2 + 32);
      seeds_.resize(members_.size());
    }
    members_[count] = {at.corner(), {at.next_vertex(), none}};
    seeds_[count] = at.previous_vertex();
    count += !(shares_.flags(at.corner()) & flag::set_aside);
  }
  count_ = count;
}

/// The n-th edge out to a neighbour pairs with the n-th edge in from it.
void Fans::pair_edges() {
  // The table leads from a neighbour to the first member whose edge in from it is still free.
  // Those that wait behind it are chained through `beside[1]`, and the last stays as a marker.
  const uint32_t size = std::bit_ceil(std::max(2 * count_, 32u));
  const int shift = std::countl_zero(size) + 1;
  constexpr uint32_t taken = 0x80000000;
  table_.assign(size, none);
  const auto find = [&](uint32_t neighbour) -> uint32_t& {
    uint32_t place = neighbour * 0x9e3779b1 >> shift;
    while (table_[place] != none && seeds_[table_[place] & ~taken] != neighbour)
      place = (place + 1) & (size - 1);
    return table_[place];
  };

  for (uint32_t i = count_; i-- > 0;) members_[i].beside[1] = std::exchange(find(seeds_[i]), i);
  for (uint32_t i = 0; i < count_; ++i) {
    uint32_t& first = find(members_[i].beside[0]);
    members_[i].beside[0] = first & taken ? none : first;
    if (first & taken) continue;
    const uint32_t waiting = members_[first].beside[1];
    first = waiting == none ? first | taken : waiting;
  }
  for (uint32_t i = 0; i < count_; ++i) members_[i].beside[1] = none;
  for (uint32_t i = 0; i < count_; ++i)
    if (members_[i].beside[0] != none) members_[members_[i].beside[0]].beside[1] = i;
}

void Fans::form_groups() {
  std::fill_n(seeds_.begin(), count_, none);
  for (uint32_t seed = 0; seed < count_; ++seed) {
    if (seeds_[seed] != none) continue;
    const uint32_t flags = shares_.flags(members_[seed].corner);
    if (flags & flag::wildcard) continue;
    seeds_[seed] = seed;
    flood(members(), seed, [&](uint32_t i) {
      if (seeds_[i] != none || !(shares_.flags(members_[i].corner) & flags & flag::sign))
        return false;
      seeds_[i] = seed;
      return true;
    });
  }
}

}  // namespace moulage::mikk
