#include "moulage/tangents/mikk/weld.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "moulage/tangents/mikk/welder.h"

namespace moulage::mikk {
namespace {

constexpr size_t run_size = 1 << 16;

/// Part of the room, for a hash table of about that many distinct vertices. A sparse one has few
/// collisions, and a dense one few misses.
std::span<uint32_t> table_for(uint64_t distinct, std::span<uint32_t> room) {
  constexpr uint64_t cached = 1 << 17;
  const uint64_t size = std::clamp(cached, 4 * distinct, 16 * distinct) + 1;
  return room.first(std::min<uint64_t>(size, room.size()));
}

/// Welds a mesh without indices in two steps. Faces that are near in a file are mostly near in
/// space, so the first, which stays in the cache and on every thread, leaves a fifth or so.
Welded weld_in_runs(const TangentInput& input, std::span<uint32_t> room, const Context& context) {
  const size_t corners = input.vertex_count;
  Welded welded{.own_indices = make_scratch<uint32_t>(corners)};
  uint32_t* places = welded.own_indices.get();
  welded.indices = places;

  std::vector<uint32_t> counts((corners + run_size - 1) / run_size);
  context.parallel_for(corners, run_size, [&](size_t begin, size_t end) {
    counts[begin / run_size] = drop_recent_repeats(input, begin, end, places, &room[begin]);
  });
  uint32_t kept = counts[0];
  for (size_t begin = run_size; begin < corners; begin += run_size) {
    const uint32_t count = counts[begin / run_size];
    std::memmove(&room[kept], &room[begin], count * sizeof(uint32_t));
    for (uint32_t& place : std::span(places + begin, std::min(run_size, corners - begin)))
      place += kept;
    kept += count;
  }

  welded.numbers = make_scratch<uint32_t>(kept);
  welded.count = number_vertices(input, room.data(), {welded.numbers.get(), kept},
                                 table_for(kept, room.subspan(kept)), context)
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
  if (!indices && corners > run_size / 4) return weld_in_runs(input, room, context);

  // Fewer than a third are distinct as a rule, but the table has a place for each.
  const std::span<uint32_t> table = table_for(corners / 3 + 1, room);
  Welded welded{make_scratch<uint32_t>(corners)};
  welded.count =
      number_vertices(input, indices, {welded.numbers.get(), corners}, table, context).count;
  return welded;
}

}  // namespace moulage::mikk
