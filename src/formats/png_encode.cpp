// libpng filters and compresses row by row through zlib. Filtering on every thread and then giving
// libdeflate the whole image is several times faster, and the container is only three chunks.
#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"

namespace moulage {
namespace {

constexpr int compression_level = 1;
constexpr uint8_t paeth_filter = 4;

/// Writes how each byte differs from the Paeth predictor. Both rows have a zero pixel before
/// them, so the loop has no edge case, and it has no branch either: compilers vectorise it.
void filter_row(const uint8_t* row, const uint8_t* above, size_t size, size_t pixel_size,
                uint8_t* __restrict out) {
  const uint8_t* lefts = row - pixel_size;
  const uint8_t* diagonals = above - pixel_size;
  for (size_t i = 0; i < size; ++i) {
    const int16_t left = lefts[i], up = above[i], diagonal = diagonals[i];
    const int16_t from_left = std::abs(static_cast<int16_t>(up - diagonal));
    const int16_t from_up = std::abs(static_cast<int16_t>(left - diagonal));
    const int16_t from_diagonal = std::abs(static_cast<int16_t>(left + up - 2 * diagonal));
    const int16_t other = from_up <= from_diagonal ? up : diagonal;
    out[i] = row[i] - (from_left <= std::min(from_up, from_diagonal) ? left : other);
  }
}

void pack_row(const Bitmap& bitmap, const Bitmap& low_bytes, size_t y, size_t channels,
              uint8_t* __restrict out) {
  const uint8_t* pixel = bitmap.pixel(0, static_cast<int>(y));
  const size_t width = bitmap.width;
  if (low_bytes.width > 0) {
    const uint8_t* low = low_bytes.pixel(0, static_cast<int>(y));
    for (size_t x = 0; x < width; ++x) {
      for (size_t at = 4 * x; at < 4 * x + channels; ++at) {
        *out++ = pixel[at];
        *out++ = low[at];
      }
    }
  } else if (channels == 4) {
    std::copy_n(pixel, 4 * width, out);
  } else if (channels == 3) {
    for (size_t x = 0; x < width; ++x) std::copy_n(pixel + 4 * x, 3, out + 3 * x);
  } else {
    for (size_t x = 0; x < width; ++x) out[x] = pixel[4 * x];
  }
}

void append_number(std::vector<unsigned char>& file, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) file.push_back(value >> shift);
}

void append_chunk(std::vector<unsigned char>& file, std::string_view type,
                  std::span<const unsigned char> contents) {
  append_number(file, contents.size());
  const size_t start = file.size();
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), contents.begin(), contents.end());
  append_number(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

}  // namespace

Bytes encode_png(const Bitmap& bitmap, const Context& context, const PngOptions& options) {
  if (bitmap.width <= 0 || bitmap.height <= 0) fail("a PNG cannot hold an image without pixels");
  const Bitmap& low_bytes = options.low_bytes;
  const size_t channels = options.grey ? 1 : bitmap.opaque() ? 3 : 4;
  const size_t depth = low_bytes.width > 0 ? 2 : 1, pixel_size = channels * depth;
  const size_t row_size = pixel_size * bitmap.width;
  const size_t filtered_size = (row_size + 1) * bitmap.height;
  const auto filtered = std::make_unique_for_overwrite<uint8_t[]>(filtered_size);
  context.parallel_for(bitmap.height, 64, [&](size_t begin, size_t end) {
    std::vector<uint8_t> row(pixel_size + row_size), above(row.size());
    if (begin > 0) pack_row(bitmap, low_bytes, begin - 1, channels, &above[pixel_size]);
    for (size_t y = begin; y < end; ++y, row.swap(above)) {
      pack_row(bitmap, low_bytes, y, channels, &row[pixel_size]);
      uint8_t* out = &filtered[y * (row_size + 1)];
      *out = paeth_filter;
      filter_row(&row[pixel_size], &above[pixel_size], row_size, pixel_size, out + 1);
    }
  });

  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const size_t bound = libdeflate_zlib_compress_bound(compressor.get(), filtered_size);
  const auto packed = std::make_unique_for_overwrite<uint8_t[]>(bound);
  const size_t packed_size = libdeflate_zlib_compress(compressor.get(), filtered.get(),
                                                      filtered_size, packed.get(), bound);

  std::vector<unsigned char> header;
  append_number(header, bitmap.width);
  append_number(header, bitmap.height);
  header.resize(13);
  header[8] = 8 * depth;                                  // Bits a channel
  header[9] = channels == 4 ? 6 : channels == 3 ? 2 : 0;  // RGBA, RGB or grey

  std::vector<unsigned char> file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  file.reserve(packed_size + 64);
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", {packed.get(), packed_size});
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace moulage
