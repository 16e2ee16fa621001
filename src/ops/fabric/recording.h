#pragma once

#include "moulage/core/camera.h"
#include "moulage/ops/fabric/live_fabric.h"

namespace moulage::ops {

/// The files that a `cloth.simulate` step writes: its "frames" and its "animation".
class Recording {
 public:
  /// Starts from the cloth as it is.
  Recording(Step& step, const LiveFabric& live);

  /// After each frame.
  void add_frame();
  /// Writes the animation, and reports its keys.
  void finish();

 private:
  void write_frame(std::span<const Vec3> positions);

  Step& step_;
  const LiveFabric& live_;
  std::optional<Camera> camera_;
  std::vector<std::vector<Vec3>> frames_;  ///< For the animation, from frame 0
};

/// The frames to keep, the first and last among them, so that straight lines between them pass
/// within `tolerance` of every vertex in every other.
[[nodiscard]] std::vector<size_t> reduce_keys(std::span<const std::vector<Vec3>> frames,
                                              double tolerance);

}  // namespace moulage::ops
