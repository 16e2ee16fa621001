#pragma once

#include <span>
#include <vector>

#include "moulage/image/tiled_image.h"
#include "moulage/paint/dab.h"

namespace moulage::paint {

using TileValues = std::array<float, Tile::area>;

/// How much of each texel of a tile a stroke covers so far, from 0 to 1.
struct Coverage {
  alignas(64) TileValues values;
  TilePart known;  ///< The other values are zero, whatever they hold
};

/// Where each texel of a tile lies in space, on some triangles that do not overlap there. The
/// kernels draw them in as patches call for them, so a dab never sees those that came after it.
struct PlaceMap {
  alignas(64) std::array<TileValues, 3> places;
  TilePart known;            ///< The other texels are on no triangle, whatever they hold
  std::vector<Patch> faces;  ///< With the map's space in place of nib space
  size_t drawn = 0;
};

/// What a stroke does to the texels that it covers.
struct Ink {
  Vec4f target{0};  ///< Premultiplied
  float opacity = 1;
  float grain = 0;
  bool builds_up = false;
  bool alpha_locked = false;

  explicit Ink(const Brush& brush);
};

/// Adds the patches, in order, to the coverage of the tile at `origin`, and returns the part of the
/// tile that they reach.
TilePart cover(std::span<const Patch> patches, bool builds_up, glm::ivec2 origin,
               Coverage& coverage);

/// In that part of the tile at `origin`, sets `after` to `before` with the ink laid on it through
/// the coverage.
void blend(const Tile& before, const Coverage& coverage, const Ink& ink, const TilePart& part,
           glm::ivec2 origin, Tile& after);

/// One dab in one tile: how much it covers of each texel of `part`, and where in its nib that lies.
struct Footprint {
  alignas(64) TileValues amounts, rights, downs;
  TilePart part;
};

void trace(std::span<const Patch> dab, glm::ivec2 origin, Footprint& footprint);

/// Sets `amounts` to how much the nib covers at each of `count` points of nib space, a multiple
/// of 16.
void weigh(const Nib& nib, const float* rights, const float* downs, const float* heights,
           size_t count, float* amounts);

}  // namespace moulage::paint
