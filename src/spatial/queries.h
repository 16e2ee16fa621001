#pragma once

#include <array>
#include <optional>

#include "moulage/core/placement.h"
#include "moulage/mesh/live_surface.h"

namespace moulage {

/// A place on a surface. Positions, normals and distances are in the world.
struct SurfaceHit {
  Vec3 position{0};
  Vec3 normal{0};       ///< Of the triangle's front, of unit length
  double distance = 0;  ///< From the point asked about, or along a ray in lengths of its direction
  uint32_t face = 0;
  std::array<uint32_t, 3> corners{};  ///< Of the face's triangle that was hit
  Vec3 weights{0};                    ///< Barycentric, for those corners
};

// Queries pass over faces that have a hidden point. Of equally near faces, the first one counts.

/// The nearest hit from either side. Watertight: a ray through a shared edge cannot slip between.
[[nodiscard]] std::optional<SurfaceHit> cast_ray(const LiveSurface& surface,
                                                 const Placement& placement,
                                                 const Ray& ray_in_world);

/// The same among the hits that `accept` agrees to, such as those on opaque paint.
[[nodiscard]] std::optional<SurfaceHit> cast_ray(const LiveSurface& surface,
                                                 const Placement& placement,
                                                 const Ray& ray_in_world,
                                                 FunctionRef<bool(const SurfaceHit&)> accept);

/// The surface's nearest point, if there is one within `reach`.
[[nodiscard]] std::optional<SurfaceHit> nearest_point(const LiveSurface& surface,
                                                      const Placement& placement,
                                                      const Vec3& point_in_world,
                                                      double reach = infinity);

/// The first UV set at a hit, if the surface has one.
[[nodiscard]] std::optional<Vec2> uv_at(const Surface& surface, const SurfaceHit& hit);

}  // namespace moulage
