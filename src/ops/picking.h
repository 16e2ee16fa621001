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

/// What a click along the ray selects: the nearest shown surface, from either side. Where a canvas
/// or a painted mesh is transparent, the ray passes through.
[[nodiscard]] std::optional<Pick> pick(const Scene& scene, const Ray& ray, Workbench& workbench,
                                       const Context& context);

}  // namespace moulage::ops
