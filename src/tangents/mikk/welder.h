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

}  // namespace moulage::mikk
