#pragma once

#include "moulage/image/composite.h"

namespace moulage {

/// One tile of a Ply, or of a Fold.
struct PlyTile {
  const Tile* paint = nullptr;
  const Tile* mask = nullptr;
  float opacity = 1;
  BlendMode mode = BlendMode::Normal;
  const Tile* gain = nullptr;
  const Tile* on_clear = nullptr;
};

/// Normal, multiply and screen are affine in what lies below, so any run of them turns a colour c
/// of alpha a into gain·c + paint + on_clear·(1 − a). The run's alpha is that of `paint`.
struct Fold {
  Tile* paint = nullptr;
  Tile* gain = nullptr;
  Tile* on_clear = nullptr;  ///< It may be null if what lies below is opaque, or nothing multiplies
};

[[nodiscard]] inline bool folds(BlendMode mode) {
  return mode != BlendMode::Overlay && mode != BlendMode::Add;
}
void fold_tiles(std::span<const PlyTile> run, const Fold& result);

/// Sets that part of `result` to the stack of tiles, as composite() has it.
void blend_tiles(std::span<const PlyTile> stack, const Tile& paper, const TilePart& part,
                 Tile& result);

/// The runs in which two tiles differ. Null is a clear tile.
[[nodiscard]] TilePart difference(const Tile* a, const Tile* b);

}  // namespace moulage
