#pragma once

#include <optional>

#include "moulage/unwrap/chart.h"

namespace moulage::atlas {

/// Lays a connected patch flat, as rigidly as possible (Liu and others, "A local/global approach to
/// mesh parameterization", 2008). It is empty if the patch would flip a triangle, overlap itself,
/// or stretch by more than `most_stretch`.
[[nodiscard]] std::optional<Chart> flatten(const WholeSurface& whole, Patch patch,
                                           double most_stretch);

}  // namespace moulage::atlas
