#pragma once

#include <span>

#include "moulage/tangents/mikk/scratch.h"
#include "moulage/tangents/tangents.h"

namespace moulage::mikk {

struct Numbering {
  uint32_t count = 0;
  bool found_nan = false;
};

/// Fills `numbers` for the input's first vertices, or for those that `vertices` lists: equal ones
/// get the same number, in order of first appearance. `table` is memory to work in, and must be
/// longer than `numbers`.
Numbering number_vertices(const TangentInput& input, const uint32_t* vertices,
                          std::span<uint32_t> numbers, std::span<uint32_t> table,
                          const Context& context);

/// A quicker and rougher numbering of the vertices [begin, end), which notices only repeats of
/// recent vertices. Writes a vertex for each number to `kept`, and returns how many there are.
uint32_t drop_recent_repeats(const TangentInput& input, uint32_t begin, uint32_t end,
                             uint32_t* numbers, uint32_t* kept);

}  // namespace moulage::mikk
