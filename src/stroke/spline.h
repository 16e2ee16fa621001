#pragma once

#include <span>
#include <vector>

#include "moulage/stroke/spacing.h"

namespace moulage {

/// A smooth curve through the points, as a polyline. If the last point is the first, it is a loop
/// with no corner. Pressure changes evenly from each point to the next.
[[nodiscard]] std::vector<StrokePoint> spline_through(std::span<const StrokePoint> points);

}  // namespace moulage
