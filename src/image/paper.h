#pragma once

#include "moulage/image/bitmap.h"
#include "moulage/image/tiled_image.h"

namespace moulage {

/// What lies under paint: a factor, times an image if there is one. It is stretched to any size.
struct Paper {
  enum class Reading {
    Color,  ///< The factor is linear and the image sRGB, and their product is sRGB
    Green,  ///< Grey, from that channel of the image
    Blue,
    Plain,  ///< The numbers as they are
  };

  Vec4 factor{0};
  Bitmap image;
  Reading reading = Reading::Color;
  bool opaque = false;  ///< Whatever the alphas are

  /// With the nearest pixel of a repeating image.
  [[nodiscard]] Color at(Vec2 uv) const;
  /// An image of another size is filtered bilinearly.
  [[nodiscard]] Bitmap drawn(glm::ivec2 size, const Context& context) const;

  bool operator==(const Paper&) const = default;
};

/// Draws a paper a piece at a time. Threads may share one.
class PaperPress {
 public:
  PaperPress(Paper paper, glm::ivec2 size);

  /// From 0 to 255, and not premultiplied.
  [[nodiscard]] Vec4f texel(int x, int y) const;
  [[nodiscard]] std::shared_ptr<const Tile> tile(glm::ivec2 origin) const;

 private:
  Paper paper_;
  Vec2 scale_;
  std::vector<Vec4f> tints_;           ///< What each value of the image's becomes
  std::shared_ptr<const Tile> plain_;  ///< Every tile, if there is no image
};

/// The pixel that holds a point of a repeating image.
[[nodiscard]] glm::ivec2 pixel_at(Vec2 uv, glm::ivec2 size);

}  // namespace moulage
