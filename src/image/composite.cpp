#include "moulage/image/composite.h"

#include <algorithm>

#include "moulage/image/blend_kernels.h"

namespace moulage {
namespace {

/// The most tiles whose surroundings a Compositor keeps: all of a 2048² image, twice.
constexpr size_t most_surroundings = 2048;

/// Appends the plies' tiles at that index, but for those that were never written.
void gather(std::span<const Ply> stack, size_t index, std::vector<PlyTile>& tiles) {
  for (const Ply& ply : stack) {
    const Tile* paint = ply.paint.tile(index);
    if (paint) tiles.push_back({paint, ply.mask.tile(index), float(ply.opacity), ply.mode});
  }
}

bool needs_paper(std::span<const PlyTile> tiles) {
  return std::ranges::any_of(tiles, [](const PlyTile& t) { return t.mode != BlendMode::Normal; });
}

bool is_as_it_stands(std::span<const PlyTile> tiles) {
  return tiles.size() == 1 && !tiles[0].mask && tiles[0].opacity == 1 && !needs_paper(tiles);
}

/// One tile of the stack, which is a ply's own where that is all there is. `paper` is called only
/// if a mode needs it.
std::shared_ptr<Tile> merged(std::span<const Ply> stack, size_t index,
                             FunctionRef<std::shared_ptr<const Tile>()> paper) {
  std::vector<PlyTile> tiles;
  gather(stack, index, tiles);
  if (tiles.empty()) return nullptr;
  if (is_as_it_stands(tiles)) {
    const auto has_tile = [&](const Ply& ply) { return ply.paint.tile(index) != nullptr; };
    return std::ranges::find_if(stack, has_tile)->paint.shared_tile(index);
  }
  const std::shared_ptr<const Tile> below = needs_paper(tiles) ? paper() : nullptr;
  auto result = std::make_shared<Tile>();
  blend_tiles(tiles, below ? *below : Tile::clear(), TilePart::whole(), *result);
  return result;
}

/// The tiles in which a pair of plies differs, for any pair. Either list may be the longer.
std::vector<uint32_t> changed_tiles(std::span<const Ply> now, std::span<const Ply> before) {
  static const Ply none;
  std::vector<uint32_t> indices;
  const auto add = [&](size_t index) { indices.push_back(index); };
  for (size_t i = 0; i < std::max(now.size(), before.size()); ++i) {
    const Ply &a = i < now.size() ? now[i] : none, &b = i < before.size() ? before[i] : none;
    if (a.opacity == b.opacity && a.mode == b.mode) {
      a.paint.for_each_changed_tile(b.paint, add);
      a.mask.for_each_changed_tile(b.mask, add);
    } else {
      a.paint.for_each_changed_tile({}, add);
      b.paint.for_each_changed_tile({}, add);
    }
  }
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  return indices;
}

void set_tiles(TiledImage& image, std::span<const uint32_t> indices, const Context& context,
               FunctionRef<std::shared_ptr<Tile>(size_t)> make) {
  std::vector<std::shared_ptr<Tile>> tiles(indices.size());
  context.parallel_each(indices.size(), 8, [&](size_t k) { tiles[k] = make(indices[k]); });
  for (size_t k = 0; k < indices.size(); ++k) image.set_tile(indices[k], std::move(tiles[k]));
}

bool is_plain(std::span<const Ply> stack) {
  return stack.size() == 1 && stack[0].mask.blank() && stack[0].opacity == 1 &&
         stack[0].mode == BlendMode::Normal;
}

}  // namespace

TiledImage composite(std::span<const Ply> stack, const Paper& paper, const Context& context,
                     size_t skipped) {
  const std::span<const Ply> kept = stack.subspan(skipped);
  if (is_plain(kept)) return kept[0].paint;
  TiledImage image(kept[0].paint.size());
  const PaperPress press(paper, image.size());
  set_tiles(image, changed_tiles(kept, {}), context, [&](size_t index) {
    return merged(kept, index, [&]() -> std::shared_ptr<const Tile> {
      std::shared_ptr<const Tile> bare = press.tile(image.tile_origin(index));
      std::vector<PlyTile> ground{{bare.get()}};
      gather(stack.first(skipped), index, ground);
      if (ground.size() == 1) return bare;
      auto result = std::make_shared<Tile>();
      blend_tiles(ground, Tile::clear(), TilePart::whole(), *result);
      return result;
    });
  });
  return image;
}

Vec4 composite_at(std::span<const Ply> stack, const Paper& paper, glm::ivec2 texel) {
  const TiledImage& any = stack[0].paint;
  const auto [index, at] = any.locate(texel);
  const std::shared_ptr<Tile> tile = merged(
      stack, index, [&] { return PaperPress(paper, any.size()).tile(any.tile_origin(index)); });
  return tile ? tile->texel(at) : Vec4(0);
}

const TiledImage& Compositor::update(std::vector<Ply> stack, const Paper& paper,
                                     const Context& context) {
  std::vector<Ply> before = std::exchange(stack_, {});
  const glm::ivec2 size = stack[0].paint.size();
  if (before.empty() || size != image_.size() || paper != paper_) {
    // Every tile that it had is made again.
    if (size != image_.size()) image_ = TiledImage(size);
    before.assign(1, {.paint = image_, .opacity = -1});
    press_.emplace(paper_ = paper, size);
  }

  bool is_alike = stack.size() == before.size();
  std::vector<size_t> repainted;
  for (size_t i = 0; is_alike && i < stack.size(); ++i) {
    const Ply &now = stack[i], &was = before[i];
    is_alike = now.opacity == was.opacity && now.mode == was.mode;
    if (!now.paint.shares(was.paint) || !now.mask.shares(was.mask)) repainted.push_back(i);
  }
  changed_.clear();
  if (is_plain(stack)) {
    image_.for_each_changed_tile(stack[0].paint, [&](size_t index) { changed_.push_back(index); });
    image_ = stack[0].paint;
    surroundings_.clear();
  } else if (is_alike && repainted.size() == 1) {
    if (std::exchange(active_, repainted[0]) != repainted[0]) surroundings_.clear();
    follow_active(stack, before[active_], context);
  } else if (!is_alike || !repainted.empty()) {
    surroundings_.clear();
    changed_ = changed_tiles(stack, before);
    set_tiles(image_, changed_, context, [&](size_t index) {
      return merged(stack, index, [&] { return press_->tile(image_.tile_origin(index)); });
    });
  }
  stack_ = std::move(stack);
  return image_;
}

/// What stays the same in one tile while the active ply changes.
struct Compositor::Surroundings {
  std::vector<PlyTile> tiles;  ///< The stack without it, in as few tiles as may be
  size_t below = 0;            ///< How many of those lie under it
  const Tile* paper = nullptr;
  std::vector<std::shared_ptr<const Tile>> held;

  Tile* new_tile() {
    auto tile = std::make_shared<Tile>();
    held.push_back(tile);
    return tile.get();
  }

  /// Adds tiles whose modes all fold.
  void add_run(std::span<const PlyTile> run, bool is_on_opaque) {
    if (run.size() <= 1) {
      tiles.insert(tiles.end(), run.begin(), run.end());
    } else if (!needs_paper(run)) {
      Tile* paint = new_tile();
      blend_tiles(run, Tile::clear(), TilePart::whole(), *paint);
      tiles.push_back({paint});
    } else {
      const bool sees_alpha =
          !is_on_opaque && std::ranges::count(run, BlendMode::Multiply, &PlyTile::mode) > 0;
      const Fold fold{new_tile(), new_tile(), sees_alpha ? new_tile() : nullptr};
      fold_tiles(run, fold);
      tiles.push_back({.paint = fold.paint, .gain = fold.gain, .on_clear = fold.on_clear});
    }
  }
};

void Compositor::surround(std::span<const Ply> stack, uint32_t index, Surroundings& known) const {
  const auto paper = [&] { return press_->tile(image_.tile_origin(index)); };
  if (const std::shared_ptr<const Tile> below = merged(stack.first(active_), index, paper)) {
    known.tiles.push_back({known.held.emplace_back(below).get()});
    known.below = 1;
  }
  std::vector<PlyTile> above;
  gather(stack.subspan(active_ + 1), index, above);
  for (auto first = above.begin(); first != above.end();) {
    const auto last =
        std::find_if(first, above.end(), [](const PlyTile& tile) { return !folds(tile.mode); });
    known.add_run({first, last}, paper_.opaque);
    if (last == above.end()) break;
    known.tiles.push_back(*last);
    first = last + 1;
  }
  const bool sees_paper = needs_paper(above) || stack[active_].mode != BlendMode::Normal;
  known.paper = sees_paper ? known.held.emplace_back(paper()).get() : &Tile::clear();
}

void Compositor::follow_active(std::span<const Ply> stack, const Ply& before,
                               const Context& context) {
  const Ply& active = stack[active_];
  const std::vector<uint32_t>& indices = changed_ = changed_tiles({&active, 1}, {&before, 1});
  if (surroundings_.size() > most_surroundings) surroundings_.clear();
  std::vector<Surroundings*> around;
  around.reserve(indices.size());
  for (const uint32_t index : indices) {
    std::shared_ptr<Surroundings>& known = surroundings_[index];
    if (!known) known = std::make_shared<Surroundings>();
    around.push_back(known.get());
  }
  image_.edit_tiles(indices, context, [&](size_t k, Tile& result) {
    const uint32_t index = indices[k];
    Surroundings& known = *around[k];
    if (!known.paper) surround(stack, index, known);
    std::vector<PlyTile> tiles;
    tiles.reserve(known.tiles.size() + 1);
    tiles.assign(known.tiles.begin(), known.tiles.begin() + known.below);
    gather({&active, 1}, index, tiles);
    tiles.insert(tiles.end(), known.tiles.begin() + known.below, known.tiles.end());
    TilePart part = difference(active.paint.tile(index), before.paint.tile(index));
    part.add(difference(active.mask.tile(index), before.mask.tile(index)));
    blend_tiles(tiles, *known.paper, part, result);
  });
}

}  // namespace moulage
