#include "moulage/image/tiled_image.h"

#include <algorithm>
#include <vector>

#include "moulage/core/error.h"
#include "moulage/image/bitmap.h"

namespace moulage {
namespace {

template <class Node>
void replace_by_copy(std::shared_ptr<Node>& node) {
  node = node ? std::make_shared<Node>(*node) : std::make_shared<Node>();
}

template <class Node>
Node& owned(std::shared_ptr<Node>& node) {
  if (node.use_count() != 1) replace_by_copy(node);
  return *node;
}

/// `path` is the index of the nodes among all at their depth.
template <class Node>
void compare(const Node* ours, const Node* theirs, size_t path, FunctionRef<void(size_t)> visit) {
  if (ours == theirs) return;
  if constexpr (std::is_same_v<Node, Tile>) {
    visit(path);
  } else {
    constexpr size_t count = std::tuple_size_v<Node>;
    for (size_t i = 0; i < count; ++i) {
      compare(ours ? (*ours)[i].get() : nullptr, theirs ? (*theirs)[i].get() : nullptr,
              path * count + i, visit);
    }
  }
}

}  // namespace

const Tile& Tile::clear() {
  static const Tile tile;
  return tile;
}

TiledImage::TiledImage(int width, int height) : size_(width, height) {
  static_assert(std::tuple_size_v<Shelf> * fan * fan * Tile::area >=
                size_t{max_image_side} * max_image_side);
  if (std::min(width, height) < 1 || std::max(width, height) > max_image_side) {
    fail("an image of {} × {} pixels is out of range; give 1 to {} a side", width, height,
         max_image_side);
  }
}

const std::shared_ptr<Tile>& TiledImage::shared_tile(size_t index) const {
  static const std::shared_ptr<Tile> none;
  const Book* book = root_ ? (*root_)[index / fan / fan].get() : nullptr;
  const Page* page = book ? (*book)[index / fan % fan].get() : nullptr;
  return page ? (*page)[index % fan] : none;
}

std::shared_ptr<Tile>& TiledImage::slot(size_t index) {
  return owned(owned(owned(root_)[index / fan / fan])[index / fan % fan])[index % fan];
}

void TiledImage::for_each_changed_tile(const TiledImage& other,
                                       FunctionRef<void(size_t)> visit) const {
  compare(root_.get(), other.root_.get(), 0, visit);
}

Vec4 TiledImage::texel(int x, int y) const {
  const auto [index, at] = locate({x, y});
  const Tile* holder = tile(index);
  return holder ? holder->texel(at) : Vec4(0);
}

Tile& TiledImage::edit_tile(size_t index) { return owned(slot(index)); }

void TiledImage::edit_tiles(std::span<const uint32_t> indices, const Context& context,
                            FunctionRef<void(size_t, Tile&)> edit) {
  // Sharing is judged before the threads start, since they change the counts.
  std::vector<std::pair<std::shared_ptr<Tile>*, bool>> slots;
  slots.reserve(indices.size());
  for (const uint32_t index : indices) {
    std::shared_ptr<Tile>& held = slot(index);
    slots.emplace_back(&held, held.use_count() == 1);
  }
  context.parallel_each(slots.size(), 4, [&](size_t k) {
    const auto [held, is_ours] = slots[k];
    if (!is_ours) replace_by_copy(*held);
    edit(k, **held);
  });
}

void TiledImage::set_tile(size_t index, std::shared_ptr<Tile> tile) {
  if (tile != shared_tile(index)) slot(index) = std::move(tile);
}

void TiledImage::fill(const Color& color) {
  root_.reset();
  if (color.a == 0) return;
  const Vec4 value = round(Vec4(color.r, color.g, color.b, 1) * (color.a * Tile::full));
  const auto plain = std::make_shared<Tile>();
  for (int c = 0; c < 4; ++c) plain->planes[c].fill(static_cast<uint16_t>(value[c]));
  for (size_t i = 0; i < tile_count(); ++i) slot(i) = plain;
}

bool TiledImage::operator==(const TiledImage& other) const {
  if (size_ != other.size_) return false;
  bool equal = true;
  for_each_changed_tile(other, [&](size_t i) {
    if (!equal) return;
    const Tile *a = tile(i), *b = other.tile(i);
    equal = (a ? *a : Tile::clear()) == (b ? *b : Tile::clear());
  });
  return equal;
}

}  // namespace moulage
