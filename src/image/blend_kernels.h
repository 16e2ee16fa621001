#pragma once

#include "moulage/image/composite.h"

namespace moulage {

/// One tile of a Ply.
struct PlyTile {
  const Tile* paint = nullptr;
  const Tile* mask = nullptr;
  float opacity = 1;
  BlendMode mode = BlendMode::Normal;
};

/// Sets that part of `result` to the stack of tiles, as composite() has it.
void blend_tiles(std::span<const PlyTile> stack, const Tile& paper, const TilePart& part,
                 Tile& result);

/// The runs in which two tiles differ. Null is a clear tile.
[[nodiscard]] TilePart difference(const Tile* a, const Tile* b);

}  // namespace moulage
