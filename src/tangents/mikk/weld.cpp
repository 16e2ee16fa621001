#include "moulage/tangents/mikk/weld.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "moulage/tangents/mikk/welder.h"

namespace moulage::mikk {
namespace {

/// As many corners as have a hash table that stays in the second-level cache.
constexpr size_t run_size = 1 << 15;

/// Part of the room, for a hash table of about that many distinct vertices. A sparse one has few
/// collisions, and a dense one few misses.
std::span<uint32_t> table_for(uint64_t distinct, std::span<uint32_t> room) {
  constexpr uint64_t cached = 1 << 17;
  const uint64_t size = std::clamp(cached, 4 * distinct, 16 * distinct) + 1;
  return room.first(std::min<uint64_t>(size, room.size()));
}

TangentInput from_vertex(TangentInput input, size_t first) {
  input.positions.data = input.positions[first];
  input.normals.data = input.normals[first];
  input.uvs.data = input.uvs[first];
  return input;
}

/// Welds each run of corners on its own, and then what is left of them all. Faces that are near in
/// a file are mostly near in space, so a sixth or so is left, and only that misses the cache.
Welded weld_in_runs(const TangentInput& input, const uint32_t* indices, std::span<uint32_t> room,
                    const Context& context) {
  const size_t corners = input.corner_count();
  Welded welded{.own_indices = make_scratch<uint32_t>(corners)};
  uint32_t* places = welded.own_indices.get();
  welded.indices = places;

  std::vector<uint32_t> starts((corners + run_size - 1) / run_size + 1);
  context.parallel_for(corners, run_size, [&](size_t begin, size_t end) {
    constexpr size_t table_size = 2 * run_size;
    const Scratch<uint32_t> table = make_scratch<uint32_t>(table_size);
    starts[begin / run_size + 1] =
        number_vertices(indices ? input : from_vertex(input, begin),
                        indices ? indices + begin : nullptr, {places + begin, places + end},
                        {table.get(), table_size}, context)
            .count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const std::span<uint32_t> left = room.first(starts.back());
  context.parallel_for(corners, run_size, [&](size_t begin, size_t end) {
    const uint32_t start = starts[begin / run_size];
    for (size_t corner = begin; corner < end; ++corner)
      left[places[corner] += start] = indices ? indices[corner] : corner;
  });
  welded.numbers = make_scratch<uint32_t>(left.size());
  welded.count = number_vertices(input, left.data(), {welded.numbers.get(), left.size()},
                                 table_for(left.size(), room.subspan(left.size())), context)
                     .count;
  return welded;
}

}  // namespace

Welded weld_corners(const TangentInput& input, std::span<uint32_t> room, const Context& context) {
  const uint32_t* indices = input.indices ? input.indices->data() : nullptr;
  const size_t corners = input.corner_count();
  if (indices && input.vertex_count <= corners) {
    Welded welded{make_scratch<uint32_t>(input.vertex_count), indices};
    const Numbering numbering =
        number_vertices(input, nullptr, {welded.numbers.get(), input.vertex_count},
                        table_for(input.vertex_count, room), context);
    welded.count = numbering.count;
    if (!numbering.found_nan) return welded;
  }
  if (corners > 16 * run_size) return weld_in_runs(input, indices, room, context);

  // Fewer than a third are distinct as a rule, but the table has a place for each.
  const std::span<uint32_t> table = table_for(corners / 3 + 1, room);
  Welded welded{make_scratch<uint32_t>(corners)};
  welded.count =
      number_vertices(input, indices, {welded.numbers.get(), corners}, table, context).count;
  return welded;
}

}  // namespace moulage::mikk
