#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/uv_layout.h"

namespace moulage {

/// Which triangle each texel of a square texture belongs to.
struct UvRaster {
  static constexpr int tile_side = 64;

  struct Texel {
    uint16_t x, y;
  };
  /// The texels that one triangle has in one tile. Any sixteen in a row lie close together.
  struct Run {
    uint32_t triangle;
    uint32_t begin, end;
  };
  struct Tile {
    std::vector<Texel> texels;
    std::vector<Run> runs;
  };

  int size = 0;
  std::vector<Tile> tiles;
  std::vector<uint8_t> covered;  ///< Row by row: 1 for each texel that is in a run
  size_t inside = 0;             ///< Texels whose centre is in a triangle
  size_t contested = 0;          ///< Those whose centre is in more than one

  [[nodiscard]] size_t index(Texel texel) const { return size_t{texel.y} * size + texel.x; }
};

/// Gives each texel to the first triangle that holds its centre or, failing that, to the nearest
/// one within a texel, since filtering reads so far. Triangles may have either winding. Those of
/// no area get nothing.
[[nodiscard]] UvRaster rasterize_uvs(std::span<const UvTriangle> triangles, int size,
                                     const Context& context);

}  // namespace moulage
