#include "moulage/render/gpu_paint.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace moulage::render {
namespace {

/// Mip levels go down to a texel for each tile, so that no texel depends on two tiles.
constexpr int tile_levels = std::bit_width(unsigned{Tile::side});
constexpr size_t batch_size = 64;

/// A tile's RGBA texels at each level in turn.
using Pyramid = std::array<uint8_t, 4 * (4 * Tile::area - 1) / 3>;

int level_count(int width, int height) {
  return std::min<int>(tile_levels, std::bit_width(unsigned(std::max(width, height))));
}

void fill_pyramid(const Tile* tile, Pyramid& pyramid) {
  if (!tile) return pyramid.fill(0);
  for (size_t i = 0; i < Tile::area; ++i) {
    for (size_t c = 0; c < 4; ++c) pyramid[4 * i + c] = (tile->planes[c][i] + 128) / 257;
  }
  uint8_t* fine = pyramid.data();
  for (size_t side = Tile::side; side > 1; side /= 2) {
    uint8_t* coarse = fine + 4 * side * side;
    for (size_t y = 0; y < side / 2; ++y) {
      const uint8_t *above = fine + 8 * y * side, *below = above + 4 * side;
      for (size_t i = 0; i < 2 * side; ++i) {
        const size_t left = i / 4 * 8 + i % 4;
        coarse[2 * side * y + i] =
            (above[left] + above[left + 4] + below[left] + below[left + 4] + 2) / 4;
      }
    }
    fine = coarse;
  }
}

size_t upload(const TiledImage& paint, size_t tile, const Pyramid& pyramid) {
  const glm::ivec2 size(paint.width(), paint.height());
  const uint8_t* texels = pyramid.data();
  for (int level = 0; level < level_count(size.x, size.y); ++level) {
    const int side = Tile::side >> level;
    const glm::ivec2 origin = paint.tile_origin(tile) >> level;
    const glm::ivec2 extent = min(max(size >> level, 1) - origin, side);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, side);
    if (extent.x > 0 && extent.y > 0) {
      glTexSubImage2D(GL_TEXTURE_2D, level, origin.x, origin.y, extent.x, extent.y, GL_RGBA,
                      GL_UNSIGNED_BYTE, texels);
    }
    texels += size_t{4} * side * side;
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  return texels - pyramid.data();
}

}  // namespace

size_t GpuPaint::update(const TiledImage& paint, const Context& context) {
  if (paint.width() != shown_.width() || paint.height() != shown_.height()) {
    clear(paint.width(), paint.height());
  }
  std::vector<size_t> changed;
  paint.for_each_changed_tile(shown_, [&](size_t tile) { changed.push_back(tile); });
  // If this is cancelled, the texture matches neither image, and the next update starts afresh.
  shown_ = {};

  glBindTexture(GL_TEXTURE_2D, texture_);
  const size_t room = std::min(batch_size, changed.size());
  const auto pyramids = std::make_unique_for_overwrite<Pyramid[]>(room);
  size_t bytes = 0;
  for (size_t first = 0; first < changed.size(); first += room) {
    const size_t count = std::min(room, changed.size() - first);
    context.parallel_each(
        count, 4, [&](size_t i) { fill_pyramid(paint.tile(changed[first + i]), pyramids[i]); });
    for (size_t i = 0; i < count; ++i) bytes += upload(paint, changed[first + i], pyramids[i]);
  }
  shown_ = paint;
  return bytes;
}

void GpuPaint::clear(int width, int height) {
  const std::vector<uint8_t> zeros(size_t{4} * width * height);
  const int levels = level_count(width, height);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels - 1);
  for (int level = 0; level < levels; ++level) {
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, std::max(width >> level, 1),
                 std::max(height >> level, 1), 0, GL_RGBA, GL_UNSIGNED_BYTE, zeros.data());
  }
  gl::check_errors();
  shown_ = TiledImage(width, height);
}

}  // namespace moulage::render
