#include "moulage/image/tiled_image.h"

#include <algorithm>
#include <vector>

#include "moulage/core/error.h"
#include "moulage/image/bitmap.h"

namespace moulage {

TiledImage::TiledImage(int width, int height) : width_(width), height_(height) {
  if (std::min(width, height) < 1 || std::max(width, height) > max_image_side) {
    fail("an image of {} × {} pixels is out of range; give 1 to {} a side", width, height,
         max_image_side);
  }
  tiles_.grow(static_cast<size_t>(tile_columns()) * tile_rows());
}

bool TiledImage::blank() const {
  for (size_t i = 0; i < tile_count(); ++i) {
    if (tile(i)) return false;
  }
  return true;
}

Vec4 TiledImage::texel(int x, int y) const {
  const Tile* holder = tile(y / Tile::side * tile_columns() + x / Tile::side);
  if (!holder) return Vec4(0);
  const int at = y % Tile::side * Tile::side + x % Tile::side;
  const auto& [r, g, b, a] = holder->planes;
  return Vec4(r[at], g[at], b[at], a[at]) / double{Tile::full};
}

void TiledImage::edit_tiles(std::span<const uint32_t> indices, const Context& context,
                            FunctionRef<void(size_t, Tile&)> edit) {
  // Sharing is judged before the threads start, since they change the counts.
  std::vector<std::pair<std::shared_ptr<Tile>*, bool>> slots;
  slots.reserve(indices.size());
  for (const uint32_t index : indices) {
    std::shared_ptr<Tile>& slot = tiles_.edit(index);
    slots.emplace_back(&slot, slot.use_count() == 1);
  }
  context.parallel_each(slots.size(), 4, [&](size_t k) {
    const auto [slot, owned] = slots[k];
    if (!owned) *slot = *slot ? std::make_shared<Tile>(**slot) : std::make_shared<Tile>();
    edit(k, **slot);
  });
}

void TiledImage::fill(const Color& color) {
  *this = TiledImage(width_, height_);
  if (color.a == 0) return;
  const Vec4 value = round(Vec4(color.r, color.g, color.b, 1) * (color.a * Tile::full));
  const auto plain = std::make_shared<Tile>();
  for (int c = 0; c < 4; ++c) plain->planes[c].fill(static_cast<uint16_t>(value[c]));
  for (size_t i = 0; i < tile_count(); ++i) tiles_.edit(i) = plain;
}

bool TiledImage::operator==(const TiledImage& other) const {
  if (width_ != other.width_ || height_ != other.height_) return false;
  static const Tile clear;
  bool equal = true;
  tiles_.for_each_unshared(other.tiles_, [&](size_t i) {
    const Tile *a = tile(i), *b = other.tile(i);
    equal = equal && (a == b || (a ? *a : clear) == (b ? *b : clear));
  });
  return equal;
}

}  // namespace moulage
