#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "moulage/core/color.h"
#include "moulage/core/context.h"
#include "moulage/core/cow_table.h"

namespace moulage {

/// A square of texels: sRGB premultiplied by alpha, 16 bits each. Each channel is a plane of its
/// own, so kernels need no shuffles.
struct alignas(64) Tile {
  static constexpr int side = 64;
  static constexpr int area = side * side;
  static constexpr uint16_t full = 0xffff;

  std::array<std::array<uint16_t, area>, 4> planes{};

  bool operator==(const Tile&) const = default;
};

/// An image that is transparent, and takes no memory, until its tiles are written. It is a value
/// whose copies share every tile that neither has changed, so a copy is all that undo needs.
class TiledImage {
 public:
  TiledImage() = default;
  /// Throws an Error unless each side is from 1 to max_image_side.
  TiledImage(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// Tiles are numbered row by row. Those at the right and the bottom may overhang.
  [[nodiscard]] int tile_columns() const { return (width_ + Tile::side - 1) / Tile::side; }
  [[nodiscard]] int tile_rows() const { return (height_ + Tile::side - 1) / Tile::side; }
  [[nodiscard]] size_t tile_count() const { return tiles_.size(); }
  /// The top left texel of a tile.
  [[nodiscard]] glm::ivec2 tile_origin(size_t index) const {
    return glm::ivec2(index % tile_columns(), index / tile_columns()) * Tile::side;
  }

  /// Null if it was never written. Two images share a tile exactly when these are equal.
  [[nodiscard]] const Tile* tile(size_t index) const { return tiles_[index].get(); }
  /// Calls visit(index) for each tile that is not shared with `other`, which has the same size.
  template <class Visit>
  void for_each_changed_tile(const TiledImage& other, const Visit& visit) const {
    tiles_.for_each_unshared(other.tiles_, [&](size_t index) {
      if (tile(index) != other.tile(index)) visit(index);
    });
  }
  /// Whether no tile was ever written.
  [[nodiscard]] bool blank() const;
  /// Premultiplied, in 0…1.
  [[nodiscard]] Vec4 texel(int x, int y) const;

  /// Calls edit(k, tile) in parallel on tile indices[k], which no other image then shares. The
  /// indices must differ.
  void edit_tiles(std::span<const uint32_t> indices, const Context& context,
                  FunctionRef<void(size_t, Tile&)> edit);

  /// The tile may be shared: it is copied before it is written.
  void set_tile(size_t index, std::shared_ptr<Tile> tile) { tiles_.edit(index) = std::move(tile); }

  /// Replaces every texel. It costs one tile, and a transparent colour frees them all.
  void fill(const Color& color);

  bool operator==(const TiledImage& other) const;

 private:
  int width_ = 0;
  int height_ = 0;
  CowTable<std::shared_ptr<Tile>> tiles_;
};

}  // namespace moulage
