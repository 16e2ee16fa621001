#pragma once

#include <span>

#include "moulage/image/tiled_image.h"
#include "moulage/paint/dab.h"

namespace moulage::paint {

/// How much of each texel of a tile a stroke covers so far, from 0 to 1.
struct alignas(64) Coverage {
  std::array<float, Tile::area> values{};
};

/// A patch that touches a tile.
struct Touch {
  const Dab* dab;
  const Patch* patch;
};

/// Adds the touches, in order, to the coverage of the tile at `origin`, and returns the part of the
/// tile that they reach.
TexelRect cover(std::span<const Touch> touches, bool builds_up, glm::ivec2 origin,
                Coverage& coverage);

/// Within `rect`, sets `after` to `before` moved towards the premultiplied `target` by
/// coverage × opacity.
void blend(const Tile& before, const Coverage& coverage, const Vec4& target, double opacity,
           const TexelRect& rect, Tile& after);

}  // namespace moulage::paint
