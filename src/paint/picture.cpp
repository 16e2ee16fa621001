#include "moulage/paint/picture.h"

#include <algorithm>

namespace moulage::paint {
namespace {

Vec4f color_at(const Bitmap& image, int x, int y) {
  const uint8_t* pixel = image.pixel(x, y);
  return Vec4f(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F;
}

float brightness(const Vec4f& color) { return (color.r + color.g + color.b) / 3; }

}  // namespace

Tip::Tip(Bitmap image, Use use) : image_(std::move(image)) {
  if (use == Use::Colors) return;
  float corners = 0;
  for (const int y : {0, image_.height - 1}) {
    for (const int x : {0, image_.width - 1}) corners += brightness(color_at(image_, x, y));
  }
  reading_ = !image_.opaque() ? Reading::Alpha
             : corners > 2    ? Reading::Darkness
                              : Reading::Brightness;
}

Vec2 Tip::proportions() const {
  return Vec2(image_.width, image_.height) / double(std::max(image_.width, image_.height));
}

const Picture& Tip::picture(double texels) const {
  const int longer = std::max(image_.width, image_.height);
  int factor = 1;
  while (longer > factor * std::max(1.5 * texels, 2.0)) factor *= 2;
  const auto known = pictures_.find(factor);
  return known != pictures_.end() ? known->second : pictures_[factor] = reduced(factor);
}

Picture Tip::reduced(int factor) const {
  const glm::ivec2 whole(image_.width, image_.height);
  Picture result((whole + factor - 1) / factor, reading_ == Reading::Colors ? 4 : 1);
  for (int row = 0; row < result.size.y; ++row) {
    for (int column = 0; column < result.size.x; ++column) {
      const glm::ivec2 pixel(column, row);
      const glm::ivec2 first = pixel * whole / result.size, end = (pixel + 1) * whole / result.size;
      Vec4 sum(0);
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
          const Vec4f color = color_at(image_, x, y);
          sum += Vec4(Vec3(color) * double{color.a}, color.a);
        }
      }
      Vec4f mean = sum / double((end.x - first.x) * (end.y - first.y));
      if (reading_ == Reading::Alpha) mean[0] = mean.a;
      if (reading_ == Reading::Darkness) mean[0] = 1 - brightness(mean);
      if (reading_ == Reading::Brightness) mean[0] = brightness(mean);
      for (int plane = 0; plane < result.planes; ++plane) {
        result.plane(plane)[result.index_of(pixel)] = mean[plane];
      }
    }
  }
  return result;
}

}  // namespace moulage::paint
