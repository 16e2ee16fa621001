#include "moulage/render/gpu_paint.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace moulage::render {
namespace {

/// Mip levels go down to a texel for each tile, so that no texel depends on two tiles.
constexpr int tile_levels = std::bit_width(unsigned{Tile::side});
constexpr size_t tiles_a_batch = 64;

/// A tile's texels at each level in turn. Either form of texel is one word, so the compiler works
/// on many at once.
using Pyramid = std::array<uint32_t, (4 * Tile::area - 1) / 3>;

struct ColorTexels {
  static constexpr uint32_t alternate_fields = 0x00ff00ff, field_bits = 8, halves = 0x00020002;

  static uint32_t pack(const Tile& tile, size_t at) {
    const auto byte = [&](size_t plane) {
      const uint32_t rounded = tile.planes[plane][at] + 128;
      return (rounded - (rounded >> 8)) >> 8 << 8 * plane;
    };
    return byte(0) | byte(1) | byte(2) | byte(3);
  }
};

struct ValueTexels {
  static constexpr uint32_t alternate_fields = 0xffff, field_bits = 16, halves = 2;

  static uint32_t pack(const Tile& tile, size_t at) {
    return tile.planes[0][at] | uint32_t{tile.planes[3][at]} << 16;
  }
};

int level_count(glm::ivec2 size) {
  return std::min<int>(tile_levels, std::bit_width(unsigned(std::max(size.x, size.y))));
}

template <class Texels>
void fill_pyramid(const TiledImage& paint, size_t index, const Gutters* gutters, Pyramid& pyramid) {
  const auto tile_at = [&](size_t i) { return paint.tile(i) ? paint.tile(i) : &Tile::clear(); };
  const Tile& tile = *tile_at(index);
  for (size_t i = 0; i < Tile::area; ++i) pyramid[i] = Texels::pack(tile, i);
  if (gutters) {
    for (const auto [from_tile, from, to] : gutters->copies_into(index)) {
      pyramid[to] = from_tile == index ? pyramid[from] : Texels::pack(*tile_at(from_tile), from);
    }
  }
  uint32_t* fine = pyramid.data();
  for (size_t side = Tile::side; side > 1; side /= 2) {
    uint32_t* coarse = fine + side * side;
    for (size_t y = 0; y < side / 2; ++y) {
      const uint32_t *above = fine + 2 * y * side, *below = above + side;
      for (size_t x = 0; x < side / 2; ++x) {
        const auto mean = [&](uint32_t shift) {
          const auto part = [&](uint32_t texel) {
            return texel >> shift & Texels::alternate_fields;
          };
          const uint32_t sum = part(above[2 * x]) + part(above[2 * x + 1]) + part(below[2 * x]) +
                               part(below[2 * x + 1]) + Texels::halves;
          return (sum >> 2 & Texels::alternate_fields) << shift;
        };
        coarse[side / 2 * y + x] = mean(0) | mean(Texels::field_bits);
      }
    }
    fine = coarse;
  }
}

struct Format {
  GLint stored;
  GLenum layout;
  GLenum type;
};

Format format_of(Channel channel) {
  return channel == Channel::Color ? Format{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}
                                   : Format{GL_RG16, GL_RG, GL_UNSIGNED_SHORT};
}

size_t upload(const TiledImage& paint, size_t tile, const Pyramid& pyramid, const Format& format) {
  const uint32_t* texels = pyramid.data();
  for (int level = 0; level < level_count(paint.size()); ++level) {
    const int side = Tile::side >> level;
    const glm::ivec2 origin = paint.tile_origin(tile) >> level;
    const glm::ivec2 extent = min(max(paint.size() >> level, 1) - origin, side);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, side);
    if (extent.x > 0 && extent.y > 0) {
      glTexSubImage2D(GL_TEXTURE_2D, level, origin.x, origin.y, extent.x, extent.y, format.layout,
                      format.type, texels);
    }
    texels += size_t{1} * side * side;
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  return (texels - pyramid.data()) * sizeof(uint32_t);
}

}  // namespace

void GpuPaint::prepare(Paper paper, std::shared_ptr<const Gutters> gutters) {
  paper_ = std::move(paper);
  if (gutters != gutters_) size_ = {};
  gutters_ = std::move(gutters);
}

size_t GpuPaint::update(const Painting& painting, const Context& context) {
  // If this is cancelled, the texture matches neither painting, and the next update starts afresh.
  const bool starts_afresh = std::exchange(size_, {}) != painting.size();
  const TiledImage& paint = compositor_.update(painting.stack(channel_), paper_, context);
  std::vector<size_t> changed;
  const auto add = [&](size_t tile) {
    changed.push_back(tile);
    if (gutters_) std::ranges::copy(gutters_->readers_of(tile), std::back_inserter(changed));
  };
  if (starts_afresh) {
    clear(paint.size());
    paint.for_each_changed_tile({}, add);
  } else {
    std::ranges::for_each(compositor_.changed(), add);
  }
  std::ranges::sort(changed);
  changed.erase(std::ranges::unique(changed).begin(), changed.end());

  glBindTexture(GL_TEXTURE_2D, texture_);
  const auto fill =
      channel_ == Channel::Color ? fill_pyramid<ColorTexels> : fill_pyramid<ValueTexels>;
  const size_t room = std::min(tiles_a_batch, changed.size());
  const auto pyramids = std::make_unique_for_overwrite<Pyramid[]>(room);
  size_t bytes = 0;
  for (size_t first = 0; first < changed.size(); first += room) {
    const size_t count = std::min(room, changed.size() - first);
    context.parallel_each(
        count, 4, [&](size_t i) { fill(paint, changed[first + i], gutters_.get(), pyramids[i]); });
    for (size_t i = 0; i < count; ++i) {
      bytes += upload(paint, changed[first + i], pyramids[i], format_of(channel_));
    }
  }
  size_ = paint.size();
  return bytes;
}

void GpuPaint::clear(glm::ivec2 size) const {
  const std::vector<uint32_t> zeros(static_cast<size_t>(size.x) * size.y);
  const Format format = format_of(channel_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level_count(size) - 1);
  for (int level = 0; level < level_count(size); ++level) {
    const glm::ivec2 extent = max(size >> level, 1);
    glTexImage2D(GL_TEXTURE_2D, level, format.stored, extent.x, extent.y, 0, format.layout,
                 format.type, zeros.data());
  }
  gl::check_errors();
}

void GpuPainting::show(const Painting& painting, std::span<const Material> papers,
                       std::span<const Channel> channels, const Mesh* islands,
                       const Context& context) {
  if (islands && !channels.empty() && !(gutters_ && gutters_->fit(*islands, painting.size()))) {
    gutters_ = std::make_shared<Gutters>(*islands, painting.size(), context);
  } else if (gutters_ && gutters_->size() != painting.size()) {
    gutters_.reset();
  }
  const bool blends = std::ranges::any_of(
      painting.layers(), [](const Layer& layer) { return layer.mode != BlendMode::Normal; });
  auto old = std::exchange(paints_, {});
  for (const Channel channel : channels) {
    for (size_t slot = 0; slot < (blends ? papers.size() : 1); ++slot) {
      paints_.insert(old.extract({channel, slot}));
      paints_.try_emplace({channel, slot}, channel)
          .first->second.prepare(blends ? paper_of(papers[slot], channel) : Paper(), gutters_);
    }
  }
  update(painting, context);
}

size_t GpuPainting::update(const Painting& painting, const Context& context) {
  size_t bytes = 0;
  for (auto& [key, paint] : paints_) bytes += paint.update(painting, context);
  return bytes;
}

PaintTextures GpuPainting::textures(size_t slot) const {
  PaintTextures result{};
  for (const auto& [key, paint] : paints_) {
    if (key.second == 0 || key.second == slot) result[size_t(key.first)] = paint.texture();
  }
  return result;
}

}  // namespace moulage::render
