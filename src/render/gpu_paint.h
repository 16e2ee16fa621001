#pragma once

#include "moulage/image/tiled_image.h"
#include "moulage/render/gl.h"

namespace moulage::render {

/// An object's paint as a mip-mapped texture of premultiplied sRGB, kept current a tile at a time.
/// base_color.glsl lays it over the paper.
class GpuPaint {
 public:
  /// Uploads the tiles that `paint` does not share with the last one, and returns their bytes.
  size_t update(const TiledImage& paint, const Context& context);
  [[nodiscard]] GLuint texture() const { return texture_; }

 private:
  void clear(int width, int height);

  /// Holding its tiles makes a stroke copy any that it changes, which is how they are told apart.
  TiledImage shown_;
  gl::Texture texture_;
};

}  // namespace moulage::render
