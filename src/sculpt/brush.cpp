#include "moulage/sculpt/brush.h"

namespace moulage::sculpt {

Alpha::Alpha(const Bitmap& image) : width(image.width), height(image.height) {
  values.reserve(image.rgba.size() / 4);
  for (const uint8_t* pixel = image.rgba.begin(); pixel != image.rgba.end(); pixel += 4) {
    values.push_back((pixel[0] + pixel[1] + pixel[2]) * pixel[3] / (3.0 * 255 * 255));
  }
}

}  // namespace moulage::sculpt
