#include "moulage/tangents/mikk/mikk.h"

#include <algorithm>

#include "moulage/tangents/mikk/groups.h"
#include "moulage/tangents/mikk/quads.h"
#include "moulage/tangents/mikk/wildcards.h"

namespace moulage::mikk {
namespace {

constexpr std::string_view task = "Generating tangents";
constexpr uint32_t grain = 4096;

/// Writes the shares and finds the rings, side by side.
Wildcards prepare(const Triangles& triangles, Shares shares, Rings& rings, const Context& context) {
  const auto count = static_cast<uint32_t>(triangles.count());
  const size_t chunks = (count + grain - 1) / grain;
  Wildcards wildcards(chunks);
  // A small mesh is done before another thread would wake.
  context.parallel_each(1 + chunks, chunks == 1 ? 2 : 1, [&](size_t job) {
    if (job == 0) {
      rings = Rings(triangles, context);
    } else {
      const uint32_t begin = (job - 1) * grain;
      wildcards[job - 1] = write_shares(triangles, begin, std::min(begin + grain, count), shares);
    }
  });
  context.progress(task, 0.6);
  return wildcards;
}

void sum_all(const Triangles& triangles, const Rings& rings, const Wildcards& wildcards,
             Shares shares, const Context& context) {
  settle_wildcards(rings, wildcards, shares, context);
  context.parallel_for(rings.vertex_count(), grain, [&](size_t begin, size_t end) {
    sum_groups(triangles, rings, begin, end, shares, context);
  });
}

void triangle_tangents(const TangentInput& input, Shares tangents, const Context& context) {
  const Triangles triangles{input};
  Rings rings;
  const Wildcards wildcards = prepare(triangles, tangents, rings, context);
  sum_all(triangles, rings, wildcards, tangents, context);
}

void quad_tangents(const TangentInput& input, Shares tangents, const Context& context) {
  const Scratch<uint8_t> splits = choose_splits(input, context);
  const Triangles triangles{input, splits.get()};
  const Scratch<float> values = make_scratch<float>(12 * triangles.count());
  const Shares halves{values.get()};
  Rings rings;
  const Wildcards wildcards = prepare(triangles, halves, rings, context);
  const Scratch<uint8_t> set_aside = agree_signs(triangles, halves, context);
  sum_all(triangles, rings, wildcards, halves, context);
  join_halves(triangles, rings, set_aside.get(), halves, tangents, context);
}

}  // namespace

size_t first_bad_corner(const TangentInput& input) {
  if (!input.indices) return input.corner_count();
  const std::span<const uint32_t> indices = *input.indices;
  // Whole runs are checked with no early exit, which the compiler can vectorise.
  constexpr size_t run = 64;
  const auto limit = static_cast<uint32_t>(std::min<size_t>(input.vertex_count, none));
  size_t corner = 0;
  for (; corner + run <= indices.size(); corner += run) {
    uint32_t bad = 0;
    for (size_t i = 0; i < run; ++i) bad |= indices[corner + i] >= limit;
    if (bad) break;
  }
  while (corner < indices.size() && indices[corner] < limit) ++corner;
  return corner;
}

void compute_tangents(const TangentInput& input, float* tangents, const Context& context) {
  if (input.corner_count() == 0) return;
  context.progress(task, 0);
  (input.face_size == 4 ? quad_tangents : triangle_tangents)(input, {tangents}, context);
  context.progress(task, 1);
}

}  // namespace moulage::mikk
