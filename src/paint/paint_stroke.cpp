#include "moulage/paint/paint_stroke.h"

#include "moulage/paint/picture_kernels.h"

namespace moulage::paint {
namespace {

/// A batch is small enough to stay in cache.
constexpr size_t patches_a_batch = 4096;
constexpr size_t maps_a_batch = 16;
/// Less work than this is over before another thread wakes.
constexpr size_t texels_for_threads = 100'000;
/// A wider smudge blurs what it carries.
constexpr int most_carried_pixels = 384;

}  // namespace

PaintStroke::PaintStroke(const TiledImage& original, const Brush& brush, const Context& context)
    : original_(original),
      image_(original),
      ink_(brush),
      action_(brush.action),
      context_(context) {}

PaintStroke::TileState& PaintStroke::state_of(int column, int row) {
  const uint32_t index = row * image_.tile_columns() + column;
  TileState*& recent = recent_[(row & 3) * 4 + (column & 3)];
  if (recent && recent->index == index) return *recent;
  recent = &tiles_[index];
  recent->index = index;
  recent->origin = glm::ivec2(column, row) * Tile::side;
  recent->before = original_.tile(index);
  return *recent;
}

void PaintStroke::touch(TileState& state) {
  state.waiting.emplace()->clear();
  if (action_ == Action::Paint && !state.coverage) state.coverage.emplace()->known = {};
  touched_.push_back(&state);
}

void PaintStroke::add(const Dab& dab, std::span<const Patch> patches, size_t strand) {
  if (!takes(dab)) return;
  // Each tile takes all of its dabs at once, while it is in cache and on one thread.
  const bool needs_paint = ink_.alpha_locked || ink_.target.a == 0;
  ++dabs_;
  for (const Patch& patch : patches) {
    const TexelRect rect = patch.bounds.clipped({{0, 0}, size() - 1});
    if (rect.empty()) continue;
    const glm::ivec2 extent = rect.last - rect.first + 1;
    waiting_texels_ += size_t(extent.x + TilePart::run) * extent.y * (patch.map ? 2 : 1);
    const glm::ivec2 first = rect.first / Tile::side, last = rect.last / Tile::side;
    for (int row = first.y; row <= last.y; ++row) {
      for (int column = first.x; column <= last.x; ++column) {
        TileState& state = state_of(column, row);
        if (needs_paint && !state.before) continue;
        if (!state.waiting) touch(state);
        std::vector<Patch>& waiting = **state.waiting;
        if (std::exchange(state.last_dab, dabs_) == dabs_) waiting.back().ends_dab = false;
        waiting.push_back(patch);
        ++waiting_patches_;
      }
    }
  }
  if (action_ != Action::Paint) return lay_waiting(dab, strand);
  if (waiting_patches_ >= patches_a_batch || spent_maps_.size() >= maps_a_batch) paint_waiting();
}

PlaceMap& PaintStroke::borrow_map() {
  if (free_maps_.empty()) free_maps_.push_back(&*maps_.emplace_back());
  PlaceMap& map = *free_maps_.back();
  free_maps_.pop_back();
  map.known = {};
  map.faces.clear();
  map.drawn = 0;
  return map;
}

const TiledImage& PaintStroke::image() {
  paint_waiting();
  return image_;
}

void PaintStroke::edit_touched(FunctionRef<void(TileState&, Tile&)> edit) {
  context_.check_cancelled();
  if (waiting_texels_ < texels_for_threads) {
    for (TileState* state : touched_) edit(*state, image_.edit_tile(state->index));
    return;
  }
  std::vector<uint32_t> indices;
  indices.reserve(touched_.size());
  for (const TileState* state : touched_) indices.push_back(state->index);
  image_.edit_tiles(indices, context_, [&](size_t k, Tile& tile) { edit(*touched_[k], tile); });
}

void PaintStroke::forget_waiting() {
  for (TileState* state : touched_) state->waiting.reset();
  touched_.clear();
  free_maps_.insert(free_maps_.end(), spent_maps_.begin(), spent_maps_.end());
  spent_maps_.clear();
  waiting_patches_ = waiting_texels_ = 0;
}

void PaintStroke::paint_waiting() {
  edit_touched([&](TileState& state, Tile& tile) {
    Coverage& coverage = **state.coverage;
    const TilePart reached = cover(**state.waiting, ink_.builds_up, state.origin, coverage);
    blend(state.before ? *state.before : Tile::clear(), coverage, ink_, reached, state.origin,
          tile);
  });
  forget_waiting();
}

void PaintStroke::lay_waiting(const Dab& dab, size_t strand) {
  if (strand >= carried_.size()) carried_.resize(strand + 1);
  const Picture& picture = action_ == Action::Decal ? *dab.nib.tip : carried_[strand];
  if (picture.planes > 0) {
    edit_touched([&](const TileState& state, Tile& tile) {
      Footprint footprint;
      trace(**state.waiting, state.origin, footprint);
      lay(picture, footprint, ink_, tile);
    });
  }
  if (action_ == Action::Smudge) carried_[strand] = pick_up(dab);
  forget_waiting();
}

// It is held in nib space, so it crosses a seam as the dab does.
Picture PaintStroke::pick_up(const Dab& dab) const {
  const int side = std::max(2, int(std::min<double>(dab.texels, most_carried_pixels)));
  Picture picture(glm::ivec2(side), 5);
  Footprint footprint;
  for (const TileState* state : touched_) {
    trace(**state->waiting, state->origin, footprint);
    const Tile* held = image_.tile(state->index);
    paint::pick_up(held ? *held : Tile::clear(), footprint, size() - state->origin, picture);
  }
  take_means(picture);
  return picture;
}

}  // namespace moulage::paint
