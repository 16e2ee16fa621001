#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "moulage/core/color.h"
#include "moulage/core/context.h"

namespace moulage {

/// A square of texels: sRGB premultiplied by alpha, 16 bits each. Each channel is a plane of its
/// own, so kernels need no shuffles.
struct alignas(64) Tile {
  static constexpr int side = 64;
  static constexpr int area = side * side;
  static constexpr uint16_t full = 0xffff;

  std::array<std::array<uint16_t, area>, 4> planes{};

  [[nodiscard]] static const Tile& clear();
  /// Premultiplied, in 0…1.
  [[nodiscard]] Vec4 texel(int at) const {
    return Vec4(planes[0][at], planes[1][at], planes[2][at], planes[3][at]) / double{full};
  }
  bool operator==(const Tile&) const = default;
};

/// Some of a tile's texels, in runs as wide as the widest vector, so that a thin line through a
/// tile costs only the runs that it crosses.
struct TilePart {
  static constexpr int run = 16;

  std::array<uint64_t, Tile::side / run> rows{};  ///< For each column of runs, a bit a row

  [[nodiscard]] static TilePart whole() { return {{~0ULL, ~0ULL, ~0ULL, ~0ULL}}; }
  /// The runs that hold a box of the tile's own texels, with both ends included.
  [[nodiscard]] static TilePart box(glm::ivec2 first, glm::ivec2 last) {
    const uint64_t bits = (~0ULL << first.y) & (~0ULL >> (Tile::side - 1 - last.y));
    TilePart part;
    for (int i = 0; i < Tile::side / run; ++i) {
      part.rows[i] = i >= first.x / run && i <= last.x / run ? bits : 0;
    }
    return part;
  }
  [[nodiscard]] bool empty() const { return (rows[0] | rows[1] | rows[2] | rows[3]) == 0; }
  void add(const TilePart& other) {
    for (size_t i = 0; i < rows.size(); ++i) rows[i] |= other.rows[i];
  }
  [[nodiscard]] TilePart without(TilePart other) const {
    for (size_t i = 0; i < rows.size(); ++i) other.rows[i] = rows[i] & ~other.rows[i];
    return other;
  }

  /// Calls visit(index in a plane) for every `step`th texel.
  template <class Visit>
  [[gnu::always_inline]] void for_each(int step, const Visit& visit) const {
    for (int i = 0; i < Tile::side / run; ++i) {
      for (uint64_t bits = rows[i]; bits != 0; bits &= bits - 1) {
        const int first = std::countr_zero(bits) * Tile::side + i * run;
        for (int k = 0; k < run; k += step) visit(first + k);
      }
    }
  }
};

/// An image that is transparent, and takes no memory, until its tiles are written. It is a value
/// whose copies share every tile that neither has changed, so a copy is all that undo needs. Tiles
/// hang from a tree of fixed depth, so neither a copy nor an edit costs more on a larger image.
class TiledImage {
 public:
  TiledImage() = default;
  /// Throws an Error unless each side is from 1 to max_image_side.
  TiledImage(int width, int height);
  explicit TiledImage(glm::ivec2 size) : TiledImage(size.x, size.y) {}

  [[nodiscard]] int width() const { return size_.x; }
  [[nodiscard]] int height() const { return size_.y; }
  [[nodiscard]] glm::ivec2 size() const { return size_; }
  /// Tiles are numbered row by row. Those at the right and the bottom may overhang.
  [[nodiscard]] int tile_columns() const { return (width() + Tile::side - 1) / Tile::side; }
  [[nodiscard]] int tile_rows() const { return (height() + Tile::side - 1) / Tile::side; }
  [[nodiscard]] size_t tile_count() const { return size_t(tile_columns()) * tile_rows(); }
  /// The top left texel of a tile.
  [[nodiscard]] glm::ivec2 tile_origin(size_t index) const {
    return glm::ivec2(index % tile_columns(), index / tile_columns()) * Tile::side;
  }
  /// The tile that holds a texel, and the texel's index in that tile's planes.
  [[nodiscard]] std::pair<uint32_t, int> locate(glm::ivec2 texel) const {
    return {texel.y / Tile::side * tile_columns() + texel.x / Tile::side,
            texel.y % Tile::side * Tile::side + texel.x % Tile::side};
  }

  /// Null if it was never written. Two images share a tile exactly when these are equal.
  [[nodiscard]] const Tile* tile(size_t index) const { return shared_tile(index).get(); }
  [[nodiscard]] const std::shared_ptr<Tile>& shared_tile(size_t index) const;
  /// Calls visit(index), in order, for each tile that is not shared with `other`, which has the
  /// same size or none.
  void for_each_changed_tile(const TiledImage& other, FunctionRef<void(size_t)> visit) const;
  /// Whether neither has been written since one was copied from the other.
  [[nodiscard]] bool shares(const TiledImage& other) const { return root_ == other.root_; }
  /// Whether no tile was ever written.
  [[nodiscard]] bool blank() const { return !root_; }
  /// Premultiplied, in 0…1.
  [[nodiscard]] Vec4 texel(int x, int y) const;

  /// The tile for writing, which no other image then shares, until this one is next copied.
  Tile& edit_tile(size_t index);
  /// Calls edit(k, tile) in parallel on edit_tile(indices[k]). The indices must differ.
  void edit_tiles(std::span<const uint32_t> indices, const Context& context,
                  FunctionRef<void(size_t, Tile&)> edit);

  /// The tile may be shared: it is copied before it is written.
  void set_tile(size_t index, std::shared_ptr<Tile> tile);

  /// Replaces every texel. It costs one tile, and a transparent colour frees them all.
  void fill(const Color& color);

  bool operator==(const TiledImage& other) const;

 private:
  static constexpr size_t fan = 32;
  using Page = std::array<std::shared_ptr<Tile>, fan>;
  using Book = std::array<std::shared_ptr<Page>, fan>;
  using Shelf = std::array<std::shared_ptr<Book>, 2 * fan>;

  std::shared_ptr<Tile>& slot(size_t index);

  glm::ivec2 size_{0};
  std::shared_ptr<Shelf> root_;
};

}  // namespace moulage
