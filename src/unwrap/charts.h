#pragma once

#include "moulage/unwrap/chart.h"

namespace moulage::atlas {

/// Cuts the surface into few, compact charts of little stretch. Regions that face one way are
/// flattened first, and neighbours then merge for as long as the result lies flat as well.
[[nodiscard]] std::vector<Chart> make_charts(const WholeSurface& whole, const Context& context);

}  // namespace moulage::atlas
