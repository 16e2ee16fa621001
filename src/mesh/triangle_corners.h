#pragma once

#include "moulage/mesh/mesh.h"

namespace moulage {

/// The corners after and before one, where every face is a triangle.
[[nodiscard]] inline uint32_t next_corner(uint32_t c) { return c % 3 == 2 ? c - 2 : c + 1; }
[[nodiscard]] inline uint32_t previous_corner(uint32_t c) { return c % 3 == 0 ? c + 2 : c - 1; }

}  // namespace moulage
