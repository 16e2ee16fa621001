#include "moulage/image/bitmap.h"

namespace moulage {

bool Bitmap::opaque() const {
  const std::span<const uint8_t> bytes = rgba.span();
  for (size_t i = 3; i < bytes.size(); i += 4) {
    if (bytes[i] != 255) return false;
  }
  return true;
}

}  // namespace moulage
