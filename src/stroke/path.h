#pragma once

#include <span>
#include <vector>

#include "moulage/spatial/queries.h"
#include "moulage/stroke/spacing.h"

namespace moulage {

/// Projects a path of world points onto a surface, at steps of `step` along it, and returns the
/// polylines that result. A new one starts where the nearest point leaps, as from limb to limb.
[[nodiscard]] std::vector<std::vector<StrokePoint>> project_path(std::span<const StrokePoint> path,
                                                                 double step,
                                                                 const LiveSurface& surface,
                                                                 const Placement& placement,
                                                                 const Context& context);

/// Points `spacing` apart along those polylines. They are within a small share of the spacing from
/// the surface; nearest_point() puts one exactly on it.
[[nodiscard]] std::vector<StrokePoint> lay_path(std::span<const StrokePoint> path, double spacing,
                                                const LiveSurface& surface,
                                                const Placement& placement, const Context& context);

}  // namespace moulage
