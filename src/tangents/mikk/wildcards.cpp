#include "moulage/tangents/mikk/wildcards.h"

#include <algorithm>
#include <vector>

#include "moulage/tangents/mikk/fans.h"

namespace moulage::mikk {
namespace {

/// The vertices where wildcards meet faces that have a sign, and how many corners those have.
struct Contested {
  std::vector<bool> vertices;
  size_t corner_count = 0;
};

Contested find_contested(const Rings& rings, const Wildcards& wildcards, Shares shares) {
  Contested contested{std::vector<bool>(rings.vertex_count())};
  for (const std::vector<uint32_t>& list : wildcards)
    for (const uint32_t triangle : list)
      for (int k = 0; k < 3; ++k) contested.vertices[rings.vertex(triangle, k)] = true;
  for (uint32_t vertex = 0; vertex < rings.vertex_count(); ++vertex) {
    if (!contested.vertices[vertex]) continue;
    uint32_t flags = 0, count = 0;
    for (Rings::Cursor at = rings.around(vertex); at; at.advance(), ++count)
      flags |= shares.flags(at.corner());
    contested.vertices[vertex] = flags & flag::sign;
    if (flags & flag::sign) contested.corner_count += count;
  }
  return contested;
}

}  // namespace

void settle_wildcards(const Rings& rings, const Wildcards& wildcards, Shares shares,
                      const Context& context) {
  if (std::ranges::all_of(wildcards, [](const auto& list) { return list.empty(); })) return;
  const Contested contested = find_contested(rings, wildcards, shares);
  std::vector<Member> members;
  members.reserve(contested.corner_count);
  std::vector<uint32_t> seeds;
  Fans fans(rings, shares);
  for (uint32_t vertex = 0; vertex < rings.vertex_count(); ++vertex) {
    if (!contested.vertices[vertex]) continue;
    context.check_cancelled();
    fans.visit(vertex);
    const auto offset = static_cast<uint32_t>(members.size());
    for (uint32_t i = 0; i < fans.members().size(); ++i) {
      if (fans.seed_of(i) == i) seeds.push_back(offset + i);
      for (uint32_t& beside : members.emplace_back(fans.members()[i]).beside)
        if (beside != none) beside += offset;
    }
  }

  std::ranges::sort(seeds, {}, [&](uint32_t seed) { return members[seed].corner; });
  std::vector<bool> grouped(members.size());
  for (const uint32_t seed : seeds) {
    if (grouped[seed]) continue;
    grouped[seed] = true;
    const uint32_t sign = shares.flags(members[seed].corner) & flag::sign;
    flood(members, seed, [&](uint32_t i) {
      const uint32_t corner = members[i].corner;
      if (!(shares.flags(corner) & flag::sign)) shares.set_triangle_sign(corner / 3, sign);
      if (grouped[i] || !(shares.flags(corner) & sign)) return false;
      grouped[i] = true;
      return true;
    });
  }
}

}  // namespace moulage::mikk
