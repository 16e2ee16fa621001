#pragma once

#include <vector>

#include "moulage/render/view.h"

namespace moulage::render {

/// Depth maps of the scene: a fine one from the key light, and a coarse one from each of many
/// directions, which together say how much of the studio a point sees. See shadows.glsl.
class Shadows {
 public:
  /// Marks the maps as belonging to an earlier scene.
  void forget();
  /// Marks only the key light's, which is quick to draw again.
  void forget_key() { key_ = {}; }
  /// Draws the maps that do not yet fit the view.
  void update(const Stage& stage, const View& view, Programs& programs, const Context& context);
  void bind(Program& program, const View& view) const;

 private:
  /// What a map was drawn for.
  struct Coverage {
    Box focus;
    int side = 0;  ///< Texels
    Vec3 toward{0};

    bool operator==(const Coverage&) const = default;
  };

  void draw_key(const Stage& stage, Programs& programs, const Context& context);
  void draw_sky(const Stage& stage, Programs& programs, const Context& context);

  gl::Framebuffer framebuffer_;
  Coverage key_;
  gl::Texture key_map_;
  Mat4 key_from_stage_{1};
  Coverage sky_;
  gl::Texture sky_maps_;
  std::vector<Vec4f> sky_directions_;  ///< Four rows each, as shadows.glsl has them
  double sky_lift_ = 0;
};

}  // namespace moulage::render
