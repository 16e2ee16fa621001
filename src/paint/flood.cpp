#include "moulage/paint/flood.h"

#include <algorithm>
#include <cstring>

#include "moulage/paint/tile_kernels.h"

namespace moulage::paint {
namespace {

enum Mark : uint8_t { Shut, Open, Filled };

glm::ivec4 premultiplied(const uint8_t* pixel) {
  return glm::ivec4(pixel[0], pixel[1], pixel[2], 255) * int{pixel[3]};
}

/// Fills every open texel that is joined to `seed`, a run of a row at a time.
void spread(std::vector<uint8_t>& marks, size_t width, size_t seed) {
  std::vector<size_t> seeds{seed};
  while (!seeds.empty()) {
    size_t begin = seeds.back(), end = begin;
    seeds.pop_back();
    if (marks[begin] != Open) continue;
    const size_t row = begin / width * width;
    while (begin > row && marks[begin - 1] == Open) --begin;
    while (end < row + width && marks[end] == Open) ++end;
    std::fill(marks.begin() + begin, marks.begin() + end, Filled);
    // Above the first row, the index wraps to past the end.
    for (const size_t first : {begin - width, begin + width}) {
      if (first >= marks.size()) continue;
      for (size_t at = first; at < first + (end - begin); ++at) {
        if (marks[at] == Open && (at == first || marks[at - 1] != Open)) seeds.push_back(at);
      }
    }
  }
}

void grow(std::vector<uint8_t>& marks, size_t width, const Context& context) {
  const std::vector<uint8_t> before = marks;
  const size_t height = marks.size() / width;
  context.parallel_each(height, 64, [&](size_t y) {
    uint8_t* row = &marks[y * width];
    for (size_t near = y > 0 ? y - 1 : 0; near <= std::min(y + 1, height - 1); ++near) {
      const uint8_t* from = &before[near * width];
      for (size_t x = 0, count = width; x < count; ++x) row[x] = std::max(row[x], from[x]);
      for (size_t x = 1, count = width; x < count; ++x) row[x] = std::max(row[x], from[x - 1]);
      for (size_t x = 1, count = width; x < count; ++x) row[x - 1] = std::max(row[x - 1], from[x]);
    }
  });
}

/// `fill` sets a tile's coverage, and returns how many of its texels are covered.
TiledImage inked(const TiledImage& image, const Brush& brush, const Context& context,
                 FunctionRef<int(glm::ivec2, TileValues&)> fill) {
  const Ink ink(brush);
  const bool needs_paint = ink.alpha_locked || ink.target.a == 0;
  if (ink.alpha_locked && ink.target.a == 0) return image;
  const auto inked_tile = [&](const Tile* before, const Coverage& coverage, glm::ivec2 origin) {
    auto after = std::make_shared<Tile>();
    blend(before ? *before : Tile::clear(), coverage, ink, TilePart::whole(), origin, *after);
    return after;
  };
  // Blank tiles that are wholly covered all come out the same, and share one.
  Coverage whole;
  whole.values.fill(1);
  const std::shared_ptr<Tile> plain = inked_tile(nullptr, whole, {0, 0});
  const bool hides = ink.opacity == 1 && !ink.alpha_locked;

  std::vector<std::shared_ptr<Tile>> tiles(image.tile_count());
  context.parallel_each(tiles.size(), 8, [&](size_t index) {
    const Tile* before = image.tile(index);
    if (needs_paint && !before) return;
    Coverage coverage;
    const int count = fill(image.tile_origin(index), coverage.values);
    if (count == 0) return;
    const bool is_plain = count == Tile::area && (!before || hides);
    tiles[index] = is_plain ? plain : inked_tile(before, coverage, image.tile_origin(index));
  });
  TiledImage result = image;
  for (size_t index = 0; index < tiles.size(); ++index) {
    if (tiles[index]) result.set_tile(index, std::move(tiles[index]));
  }
  return result;
}

}  // namespace

TiledImage flooded(const TiledImage& image, const Bitmap& look, const Flood& flood,
                   const Brush& brush, const Atlas* atlas, const Context& context) {
  const size_t width = look.width;
  std::vector<uint8_t> marks = atlas ? uv_coverage(atlas->triangles(), image.size(), 0.99, context)
                                     : std::vector<uint8_t>(width * look.height, Open);
  const glm::ivec4 wanted = premultiplied(look.pixel(flood.seed.x, flood.seed.y));
  const int slack = static_cast<int>(flood.tolerance * 255 * 255);
  const uint8_t* rgba = look.rgba.data();
  context.parallel_each(look.height, 16, [&](size_t y) {
    bool differs = false;
    for (size_t first = y * width, at = first; at < first + width; ++at) {
      // Most pixels are as the one before.
      if (const uint8_t* pixel = rgba + 4 * at;
          at == first || std::memcmp(pixel, pixel - 4, 4) != 0) {
        const glm::ivec4 gap = abs(premultiplied(pixel) - wanted);
        differs = std::max({gap.r, gap.g, gap.b, gap.a}) > slack;
      }
      if (differs) marks[at] = Shut;
    }
  });

  spread(marks, width, flood.seed.y * width + flood.seed.x);
  const auto seams = atlas ? atlas->seam_texels() : decltype(atlas->seam_texels())();
  for (bool has_crossed = true; std::exchange(has_crossed, false);) {
    context.check_cancelled();
    for (const auto& [from, to] : seams) {
      if (marks[from] != Filled || marks[to] != Open) continue;
      spread(marks, width, to);
      has_crossed = true;
    }
  }
  for (int step = 0; step < flood.grow; ++step) grow(marks, width, context);

  return inked(image, brush, context, [&](glm::ivec2 origin, TileValues& values) {
    int count = 0;
    for (int at = 0; at < Tile::area; ++at) {
      const glm::ivec2 texel =
          min(origin + glm::ivec2(at % Tile::side, at / Tile::side), image.size() - 1);
      const bool is_filled = marks[texel.y * width + texel.x] == Filled;
      values[at] = is_filled;
      count += is_filled;
    }
    return count;
  });
}

TiledImage covered(const TiledImage& image, const Brush& brush, const Context& context) {
  return inked(image, brush, context, [](glm::ivec2, TileValues& values) {
    values.fill(1);
    return Tile::area;
  });
}

}  // namespace moulage::paint
