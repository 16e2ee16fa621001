#pragma once

#include <span>
#include <vector>

#include "moulage/core/math.h"

namespace moulage {

/// Triangles in a plane.
struct FlatMesh {
  std::vector<Vec2> points;
  std::vector<uint32_t> corners;
};

/// The part of a grid of unit cells, from (0, 0) to (side, side), that lies inside a closed outline
/// by the even-odd rule. The outline's sharp corners are kept, and no triangle is a sliver.
[[nodiscard]] FlatMesh cut_to_outline(FlatMesh grid, int side, std::span<const Vec2> outline);

}  // namespace moulage
