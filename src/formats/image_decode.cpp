#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <algorithm>
#include <csetjmp>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"

namespace moulage {
namespace {

using ByteSpan = std::span<const unsigned char>;

void check_size(size_t width, size_t height) {
  if (std::max(width, height) > max_image_side) {
    fail("the image is {}×{} pixels, and the limit is {} a side", width, height, max_image_side);
  }
}

Bitmap blank_bitmap(size_t width, size_t height) {
  check_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height),
          std::vector<uint8_t>(4 * width * height)};
}

/// libpng's full interface, because its simplified one applies gamma to data such as normal maps.
class PngDecoder {
 public:
  explicit PngDecoder(ByteSpan bytes) : unread_(bytes) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](auto, auto) {});
    info_ = png_create_info_struct(png_);
    png_set_read_fn(png_, this, on_read);
  }
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  Bitmap decode() {
    int passes = 1;
    guarded([&] {
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(png_, info_);
    });
    const size_t width = png_get_image_width(png_, info_),
                 height = png_get_image_height(png_, info_);
    check_size(width, height);
    constexpr size_t best_deflation = 1032;
    if (height * png_get_rowbytes(png_, info_) > best_deflation * unread_.size()) {
      fail("the PNG is damaged: it is cut short");
    }
    Bitmap bitmap = blank_bitmap(width, height);
    uint8_t* pixels = bitmap.rgba.edit().data();
    guarded([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      for (int pass = 0; pass < passes; ++pass) {
        for (size_t y = 0; y < static_cast<size_t>(bitmap.height); ++y) {
          png_read_row(png_, pixels + 4 * y * bitmap.width, nullptr);
        }
      }
    });
    return bitmap;
  }

 private:
  /// libpng reports errors by a long jump, so `calls` must own nothing that has a destructor.
  void guarded(FunctionRef<void()> calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) fail("the PNG is damaged: {}", fault_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->fault_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep to, size_t size) {
    ByteSpan& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (size > unread.size()) png_error(png, "it is cut short");
    std::copy_n(unread.data(), size, to);
    unread = unread.subspan(size);
  }

  ByteSpan unread_;
  std::string fault_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

Bitmap decode_jpeg(ByteSpan bytes) {
  const std::unique_ptr<void, void (*)(tjhandle)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  tjhandle jpeg = owner.get();
  const auto check = [&](int status) {
    if (status == 0) return;
    // Cameras and editors leave harmless oddities, which are warnings. So is a missing end.
    const std::string_view fault = tj3GetErrorStr(jpeg);
    if (fault.starts_with("Premature end")) fail("the JPEG is damaged: it is cut short");
    if (tj3GetErrorCode(jpeg) == TJERR_FATAL) fail("the JPEG cannot be read: {}", fault);
  };
  tj3Set(jpeg, TJPARAM_SCANLIMIT, 500);  // Each scan of a progressive file is a pass over it all.
  check(tj3DecompressHeader(jpeg, bytes.data(), bytes.size()));
  Bitmap bitmap = blank_bitmap(std::max(0, tj3Get(jpeg, TJPARAM_JPEGWIDTH)),
                               std::max(0, tj3Get(jpeg, TJPARAM_JPEGHEIGHT)));
  check(tj3Decompress8(jpeg, bytes.data(), bytes.size(), bitmap.rgba.edit().data(), 0, TJPF_RGBA));
  return bitmap;
}

Bitmap decode_webp(ByteSpan bytes) {
  int width = 0, height = 0;
  if (!WebPGetInfo(bytes.data(), bytes.size(), &width, &height)) fail("the WebP is damaged");
  Bitmap bitmap = blank_bitmap(width, height);
  std::vector<uint8_t>& pixels = bitmap.rgba.edit();
  if (!WebPDecodeRGBAInto(bytes.data(), bytes.size(), pixels.data(), pixels.size(), 4 * width)) {
    fail("the WebP is damaged or animated");
  }
  return bitmap;
}

}  // namespace

std::string_view image_mime_type(ByteSpan bytes) {
  const std::string_view head = as_text(bytes);
  if (head.starts_with("\x89PNG\r\n\x1a\n")) return "image/png";
  if (head.starts_with("\xff\xd8\xff")) return "image/jpeg";
  if (head.starts_with("RIFF") && head.size() >= 12 && head.substr(8, 4) == "WEBP") {
    return "image/webp";
  }
  return {};
}

Bitmap decode_image(ByteSpan bytes) {
  const std::string_view type = image_mime_type(bytes);
  if (type == "image/png") return PngDecoder(bytes).decode();
  if (type == "image/jpeg") return decode_jpeg(bytes);
  if (type == "image/webp") return decode_webp(bytes);
  fail("it is not a PNG, JPEG or WebP image");
}

Bitmap decode_image(const Image& image) {
  if (!image.pixels.rgba.empty()) return image.pixels;
  return at_place(image.name.empty() ? "an unnamed image" : text("image \"{}\"", image.name),
                  [&] { return decode_image(image.encoded.span()); });
}

}  // namespace moulage
