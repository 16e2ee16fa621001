#pragma once

#include <map>
#include <vector>

#include "moulage/core/math.h"
#include "moulage/image/bitmap.h"

namespace moulage::paint {

/// An image that spans a dab's nib, from −1 to 1 each way, as planes of floats. A border of one
/// clear pixel lies around it, so that filtering needs no tests.
///
/// A tip has one plane. A decal has four, of premultiplied colour. What a smudge carries has a
/// fifth, which is 0 where it picked nothing up.
struct Picture {
  glm::ivec2 size{0};
  int planes = 0;

  Picture() = default;
  Picture(glm::ivec2 pixels, int plane_count)
      : size(pixels), planes(plane_count), values_(plane_count * plane_size() + 2 * run) {}

  [[nodiscard]] size_t plane_size() const { return (index_of(size) / run + 1) * run; }
  [[nodiscard]] float* plane(int index) { return &values_[run + index * plane_size()]; }
  [[nodiscard]] const float* plane(int index) const { return &values_[run + index * plane_size()]; }
  [[nodiscard]] size_t index_of(glm::ivec2 pixel) const {
    return size_t(pixel.y + 1) * (size.x + 2) + pixel.x + 1;
  }

 private:
  /// A plane is whole vectors of this many floats, and one may reach past either end of the
  /// picture.
  static constexpr size_t run = 16;

  std::vector<float> values_;
};

/// An image for a brush to stamp. It is for one thread at a time.
class Tip {
 public:
  enum class Use {
    /// Its alpha is the shape. If it is opaque, the shape is what is dark on a light ground, or
    /// light on a dark one.
    Shape,
    Colors,
  };

  Tip(Bitmap image, Use use);

  /// Its width and height, as shares of the longer.
  [[nodiscard]] Vec2 proportions() const;
  /// The image, averaged down until it is no finer than a dab whose longer side is so many texels.
  /// It lasts as long as the tip.
  [[nodiscard]] const Picture& picture(double texels) const;

 private:
  enum class Reading { Colors, Alpha, Darkness, Brightness };

  [[nodiscard]] Picture reduced(int factor) const;

  Bitmap image_;
  Reading reading_ = Reading::Colors;
  mutable std::map<int, Picture> pictures_;  ///< By how many times smaller they are
};

}  // namespace moulage::paint
