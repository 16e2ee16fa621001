#include "moulage/render/gutters.h"

#include <algorithm>
#include <cstring>

#include "moulage/image/padding.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/uv_layout.h"

namespace moulage::render {
namespace {

/// Enough for mip levels 0 to 3.
constexpr int gutter_width = 16;

using Place = glm::vec<2, uint16_t>;

}  // namespace

Gutters::Gutters(const Mesh& mesh, glm::ivec2 size, const Context& context)
    : uvs_(mesh.find(attribute::uv)->values), corners_(mesh.corners), size_(size) {
  // Each pixel holds its own place, so padding leaves in it the place that it is copied from.
  std::vector<uint8_t> bytes(sizeof(Place) * size.x * size.y);
  context.parallel_each(size.y, 64, [&](size_t y) {
    for (int x = 0; x < size.x; ++x) {
      const Place place(x, y);
      std::memcpy(&bytes[sizeof place * (y * size.x + x)], &place, sizeof place);
    }
  });
  Bitmap places{size.x, size.y, std::move(bytes)};
  pad_islands(places, uv_coverage(triangulated(mesh), size, 0.99, context), context, gutter_width);

  const TiledImage layout(size);
  copies_.resize(layout.tile_count());
  context.parallel_each(copies_.size(), 16, [&](size_t tile) {
    const glm::ivec2 first = layout.tile_origin(tile), end = min(first + Tile::side, size);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        Place source;
        std::memcpy(&source, places.pixel(x, y), sizeof source);
        if (source == Place(x, y)) continue;
        const auto [from_tile, from] = layout.locate(source);
        copies_[tile].push_back(
            {from_tile, uint16_t(from), uint16_t(layout.locate({x, y}).second)});
      }
    }
  });
  readers_.resize(copies_.size());
  for (uint32_t tile = 0; tile < copies_.size(); ++tile) {
    for (const Copy& copy : copies_[tile]) {
      std::vector<uint32_t>& readers = readers_[copy.from_tile];
      if (copy.from_tile != tile && (readers.empty() || readers.back() != tile)) {
        readers.push_back(tile);
      }
    }
  }
}

bool Gutters::fit(const Mesh& mesh, glm::ivec2 size) const {
  return size == size_ && mesh.find(attribute::uv)->values == uvs_ && mesh.corners == corners_;
}

}  // namespace moulage::render
