#pragma once

#include <optional>

#include "moulage/scene/scene.h"
#include "moulage/spatial/queries.h"

namespace moulage::ops {

class Workbench;

struct Pick {
  ObjectId object = no_object;
  SurfaceHit hit;
};

struct PickFilter {
  ObjectId passed_over = no_object;
  bool only_solid = false;  ///< The ray passes through whatever is at all see-through
  double reach = infinity;
};

/// What a click along the ray selects: the nearest shown surface, from either side. Where a canvas
/// or a painted mesh is transparent, the ray passes through. The workbench keeps a tree of the
/// objects, so the cost hardly follows their number.
[[nodiscard]] std::optional<Pick> pick(const Scene& scene, const Ray& ray, Workbench& workbench,
                                       const Context& context, const PickFilter& filter = {});

/// All that the look of a point of a surface depends on.
struct Spot {
  Vec2 uv{0};
  uint32_t slot = 0;  ///< Of its material
  Vec3 tint{1};       ///< Its vertex colour
};

[[nodiscard]] Spot spot_of(const Surface& surface, const SurfaceHit& hit);

/// What an eyedropper finds in a channel there: paint and material together, without any lighting.
[[nodiscard]] Color color_at(const Object& object, const Spot& spot, Channel channel);

}  // namespace moulage::ops
