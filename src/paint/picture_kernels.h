#pragma once

#include "moulage/paint/tile_kernels.h"

/// Between a tile and a picture in nib space, as decals and smudges need.
namespace moulage::paint {

/// Lays a picture of four or five planes on a tile, through a footprint.
void lay(const Picture& picture, const Footprint& footprint, const Ink& ink, Tile& tile);

/// Adds each texel under the footprint to its pixel of a picture of five planes, the last of which
/// counts them. Only those within `room` of the tile's corner are in the image.
void pick_up(const Tile& tile, const Footprint& footprint, glm::ivec2 room, Picture& sums);
/// Turns those sums into what a smudge carries.
void take_means(Picture& sums);

}  // namespace moulage::paint
