#pragma once

#include "moulage/core/context.h"
#include "moulage/image/bitmap.h"
#include "moulage/image/tiled_image.h"

namespace moulage {

/// An image of one colour.
[[nodiscard]] Bitmap plain_bitmap(int width, int height, const Color& color);

/// `paint` laid over `ground`, which has the same size, with bleed_colors() applied.
[[nodiscard]] Bitmap flatten(const TiledImage& paint, Bitmap ground, const Context& context);

/// Gives each fully transparent pixel the colour of the visible ones near it. Viewers filter colour
/// and alpha apart, so whatever hides there shows as a fringe, at every mip level.
void bleed_colors(Bitmap& bitmap, const Context& context);

}  // namespace moulage
