#pragma once

#include <span>
#include <string_view>

#include "moulage/core/context.h"
#include "moulage/scene/material.h"

namespace moulage {

/// "image/png", "image/jpeg" or "image/webp", by the first bytes. Empty for anything else.
[[nodiscard]] std::string_view image_mime_type(std::span<const unsigned char> bytes);

/// Decodes a PNG, JPEG or WebP file. Colour profiles and gamma are ignored, as glTF asks. A side
/// past max_image_side is refused before anything is allocated.
[[nodiscard]] Bitmap decode_image(std::span<const unsigned char> bytes);

/// The image's pixels, decoded if it has none. Errors name the image.
[[nodiscard]] Bitmap decode_image(const Image& image);

struct PngOptions {
  bool grey = false;  ///< Only red is written
  Bitmap low_bytes;   ///< If it has pixels, the file has 16 bits, and the bitmap has the high bytes
};

/// A PNG file, without an alpha channel if the bitmap is opaque.
[[nodiscard]] Bytes encode_png(const Bitmap& bitmap, const Context& context,
                               const PngOptions& options = {});

}  // namespace moulage
