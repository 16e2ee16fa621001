#pragma once

#include "moulage/tangents/mikk/scratch.h"
#include "moulage/tangents/tangents.h"

namespace moulage::mikk {

/// The same number for corners whose position, normal and UV compare equal: −0 equals 0, and NaN
/// equals nothing, so a corner that has one stands alone even where indices share its vertex.
struct Welded {
  Scratch<uint32_t> numbers;          ///< From 0, in order of first appearance
  const uint32_t* indices = nullptr;  ///< Each corner's place in `numbers`; null: its own
  Scratch<uint32_t> own_indices;      ///< What `indices` points to, unless they are the input's
  uint32_t count = 0;

  [[nodiscard]] uint32_t at(uint32_t corner) const {
    return numbers[indices ? indices[corner] : corner];
  }
};

/// `room` is memory to work in, of at least 2½ words a corner.
[[nodiscard]] Welded weld_corners(const TangentInput& input, std::span<uint32_t> room,
                                  const Context& context);

}  // namespace moulage::mikk
