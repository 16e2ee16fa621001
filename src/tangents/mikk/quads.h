#pragma once

#include <vector>

#include "moulage/tangents/mikk/rings.h"
#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// For each quad, 0 to split it from corner 0 to 2, or 1 to split it from 1 to 3.
[[nodiscard]] Scratch<uint8_t> choose_splits(const TangentInput& input, const Context& context);

/// Gives both halves of each quad the sign of the one that is larger in UV space. Returns which
/// triangles are set aside, since the flags that say so will be gone when the halves are joined.
[[nodiscard]] Scratch<uint8_t> agree_signs(const Triangles& triangles, Shares shares,
                                           const Context& context);

/// Writes the quads' tangents from those of their halves.
void join_halves(const Triangles& triangles, const Rings& rings, const uint8_t* set_aside,
                 Shares halves, Shares quads, const Context& context);

}  // namespace moulage::mikk
