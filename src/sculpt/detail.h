#pragma once

#include <span>

#include "moulage/core/placement.h"
#include "moulage/mesh/live_surface.h"

namespace moulage::sculpt {

/// Edges under the brush that are shorter than this share of the detail length collapse.
inline constexpr double shortest_edge_share = 0.4;

/// Dynamic detail: remeshes the surface within `radius` of each centre, so that no edge there is
/// longer than `detail`. Centres are in the object's space, and lengths in the world. Fully masked
/// and hidden faces stay as they are. Polygons that it changes become triangles.
void apply_detail(LiveSurface& surface, const Placement& placement, std::span<const Vec3> centers,
                  double radius, double detail, const Context& context);

}  // namespace moulage::sculpt
