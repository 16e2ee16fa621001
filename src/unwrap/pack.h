#pragma once

#include <memory>

#include "moulage/unwrap/chart.h"

namespace moulage::atlas {

struct PlacedChart {
  std::shared_ptr<const Chart> chart;
  Vec2 texels_from_chart;  ///< Turns and scales it, as a complex number
  Vec2 offset;             ///< Texels
};

/// Places the charts in a square of `size` texels at the largest scale found, each with `gutter`
/// texels around it. Where that leaves much of it empty, a few are cut to fill the gaps.
[[nodiscard]] std::vector<PlacedChart> pack(std::vector<Chart> charts, int size, int gutter,
                                            const Context& context);

}  // namespace moulage::atlas
