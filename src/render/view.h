#pragma once

#include "moulage/render/renderer.h"
#include "moulage/render/stage.h"

namespace moulage::render {

/// A camera and its lights in stage space, for one sample of each pixel.
class View {
 public:
  View(const Camera& camera_in_world, const Viewport& viewport, const Stage& stage,
       const Look& look);

  /// Moves to another point within each pixel.
  void set_sample(int sample);
  /// Sets the uniforms of view.glsl and surface.glsl.
  void bind(Program& program) const;

  Camera camera;
  Viewport viewport;
  int sample = 0;
  Mat4 clip_from_stage{1};
  Mat3 studio_from_stage{1};  ///< The studio turns with the camera, so every side is well lit
  Vec3 light{0};              ///< The point light; the key light shines from it to the origin

 private:
  Mat4 world_from_stage_;
  double intensity_;
  double near_;
  double far_;
  /// The viewport's middle and half its size, at unit depth for a perspective camera.
  Vec2 window_center_{0};
  Vec2 window_reach_{0};
};

/// The bits of `index`, mirrored about the binary point: any run of these covers [0, 1) evenly.
[[nodiscard]] double radical_inverse(unsigned index);

}  // namespace moulage::render
