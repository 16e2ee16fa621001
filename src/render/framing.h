#pragma once

#include "moulage/core/camera.h"
#include "moulage/scene/scene.h"

namespace moulage {

/// Where a camera stands about its subject.
struct Viewpoint {
  double yaw = 35;    ///< Degrees from the front (+Z) towards +X
  double pitch = 20;  ///< Degrees above the horizon
};

/// A camera whose picture, `aspect` times as wide as tall, is filled by the shown objects but for a
/// margin.
[[nodiscard]] Camera framing_camera(const Scene& scene, Viewpoint from, double aspect,
                                    const Context& context);

}  // namespace moulage
