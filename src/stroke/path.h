#pragma once

#include <span>
#include <vector>

#include "moulage/spatial/queries.h"
#include "moulage/stroke/spacing.h"

namespace moulage {

/// Lays a path of world points onto a surface, and returns points `spacing` apart as measured along
/// it. They are within a small share of the spacing from the surface; nearest_point() puts one
/// exactly on it. Where the path's nearest point leaps, as from one limb to another, nothing is
/// placed in between.
[[nodiscard]] std::vector<StrokePoint> lay_path(std::span<const StrokePoint> path, double spacing,
                                                const LiveSurface& surface,
                                                const Placement& placement, const Context& context);

}  // namespace moulage
