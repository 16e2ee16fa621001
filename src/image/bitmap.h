#pragma once

#include <cstdint>

#include "moulage/core/buffer.h"

namespace moulage {

/// The longest side of any image, in pixels.
inline constexpr int max_image_side = 16384;

/// A flat image as files and the GPU hold it: 8-bit RGBA, not premultiplied, with row 0 at the
/// top, where v = 0.
struct Bitmap {
  int width = 0;
  int height = 0;
  Buffer<uint8_t> rgba;

  [[nodiscard]] const uint8_t* pixel(int x, int y) const {
    return rgba.data() + 4 * (static_cast<size_t>(y) * width + x);
  }
  [[nodiscard]] bool opaque() const;
  bool operator==(const Bitmap&) const = default;
};

}  // namespace moulage
