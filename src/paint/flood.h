#pragma once

#include "moulage/image/tiled_image.h"
#include "moulage/paint/atlas.h"

namespace moulage::paint {

/// Which texels a bucket of paint runs into.
struct Flood {
  glm::ivec2 seed{0};
  double tolerance = 0.1;  ///< How far any channel, from 0 to 1, may differ from the seed's
  int grow = 1;            ///< Texels by which it then spreads, to reach under a line's soft edge
};

/// Lays the brush's ink on `image` wherever `look`, which has its size, is joined to the seed and
/// like it. With an atlas, the paint keeps to the mesh's islands and runs across its seams.
[[nodiscard]] TiledImage flooded(const TiledImage& image, const Bitmap& look, const Flood& flood,
                                 const Brush& brush, const Atlas* atlas, const Context& context);

/// The same over every texel.
[[nodiscard]] TiledImage covered(const TiledImage& image, const Brush& brush,
                                 const Context& context);

}  // namespace moulage::paint
