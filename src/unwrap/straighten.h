#pragma once

#include "moulage/unwrap/patch.h"

namespace moulage::atlas {

/// Moves the seam between each two labels to the cheapest course nearby, which is short and follows
/// creases. Polygons stay whole, and hard edges stay seams.
void straighten_seams(const Patch& patch, std::span<uint32_t> labels, const Context& context);

}  // namespace moulage::atlas
