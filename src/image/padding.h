#pragma once

#include <span>

#include "moulage/core/context.h"
#include "moulage/image/bitmap.h"

namespace moulage {

/// Gives each pixel whose entry in `covered` is zero all four channels of the nearest pixel whose
/// entry is not, so that filtering and mip levels find no background beside a UV island. `covered`
/// has an entry a pixel, row by row. Pixels further than `reach` from any covered one stay as they
/// are.
void pad_islands(Bitmap& bitmap, std::span<const uint8_t> covered, const Context& context,
                 int reach = 2 * max_image_side);

}  // namespace moulage
