#include "moulage/paint/paint_stroke.h"

namespace moulage::paint {

std::vector<uint32_t> PaintStroke::add(std::span<const Dab> dabs, const Context& context) {
  // Each tile takes all of its dabs at once, while it is in cache and on one thread.
  const TexelRect whole_image{{0, 0}, {image_.width() - 1, image_.height() - 1}};
  std::vector<uint32_t> touched;
  std::vector<TileState*> states;
  for (const Dab& dab : dabs) {
    if (dab.flow <= 0) continue;
    for (const Patch& patch : dab.patches) {
      const TexelRect rect = patch.bounds.clipped(whole_image);
      if (rect.empty()) continue;
      const glm::ivec2 first = rect.first / Tile::side, last = rect.last / Tile::side;
      for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
          const uint32_t index = row * image_.tile_columns() + column;
          if (brush_.erases && !original_.tile(index)) continue;
          TileState& state = tiles_[index];
          if (state.waiting.empty()) {
            touched.push_back(index);
            states.push_back(&state);
          }
          state.waiting.push_back({&dab, &patch});
        }
      }
    }
  }

  static const Tile clear;
  const Color& color = brush_.color;
  const Vec4 target = brush_.erases ? Vec4(0) : Vec4(color.r, color.g, color.b, 1);
  const double opacity = brush_.opacity * (brush_.erases ? 1 : color.a);
  image_.edit_tiles(touched, context, [&](size_t k, Tile& tile) {
    TileState& state = *states[k];
    if (!state.coverage) state.coverage = std::make_unique<Coverage>();
    const TexelRect reached =
        cover(state.waiting, brush_.builds_up, image_.tile_origin(touched[k]), *state.coverage);
    state.waiting.clear();
    const Tile* before = original_.tile(touched[k]);
    blend(before ? *before : clear, *state.coverage, target, opacity, reached, tile);
  });
  return touched;
}

}  // namespace moulage::paint
