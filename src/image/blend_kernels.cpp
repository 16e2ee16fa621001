#include "moulage/image/blend_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/image/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/image/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

using namespace texels::HWY_NAMESPACE;

/// The source's premultiplied colour once the mode has mixed it with the backdrop's. No mode needs
/// a division in this form.
HWY_INLINE Real mixed(BlendMode mode, Real source, Real alpha, Real back, Real back_alpha) {
  const Real alone = source * (all(1) - back_alpha), product = source * back;
  const Real sum = source * back_alpha + back * alpha, both = alpha * back_alpha;
  if (mode == BlendMode::Multiply) return alone + product;
  if (mode == BlendMode::Screen) return alone + sum - product;
  if (mode == BlendMode::Add) return alone + Min(sum, both);
  const Real screened = sum - product;
  return alone +
         IfThenElse(Le(back + back, back_alpha), product + product, screened + screened - both);
}

HWY_FLATTEN void blend_tiles(std::span<const PlyTile> stack, const Tile& paper,
                             const TilePart& part, Tile& result) {
  part.for_each(lanes, [&](int at) HWY_ATTR {
    Real sum[] = {all(0), all(0), all(0), all(0)};
    for (const PlyTile& ply : stack) {
      Real share = all(ply.opacity * (1.0F / Tile::full));
      if (ply.mask) share = share * (all(1) - load_share(*ply.mask, 3, at));
      const Real alpha = load(*ply.paint, 3, at) * share, through = all(1) - alpha;
      if (ply.mode == BlendMode::Normal) {
        HWY_UNROLL(3)
        for (int c = 0; c < 3; ++c) sum[c] = sum[c] * through + load(*ply.paint, c, at) * share;
      } else {
        const Real bare = all(1) - sum[3], back_alpha = sum[3] + load_share(paper, 3, at) * bare;
        HWY_UNROLL(3)
        for (int c = 0; c < 3; ++c) {
          const Real back = sum[c] + load_share(paper, c, at) * bare;
          sum[c] = sum[c] * through +
                   mixed(ply.mode, load(*ply.paint, c, at) * share, alpha, back, back_alpha);
        }
      }
      sum[3] = sum[3] * through + alpha;
    }
    HWY_UNROLL(4)
    for (int c = 0; c < 4; ++c) store(sum[c] * all(Tile::full), result, c, at);
  });
}

HWY_FLATTEN TilePart difference(const Tile& a, const Tile& b) {
  const hn::CappedTag<uint16_t, TilePart::run> words;
  TilePart part;
  for (int row = 0; row < Tile::side; ++row) {
    for (int column = 0; column < Tile::side; column += int(Lanes(words))) {
      const int at = row * Tile::side + column;
      const auto differs = [&](int c) HWY_ATTR {
        return !AllTrue(words, Eq(Load(words, &a.planes[c][at]), Load(words, &b.planes[c][at])));
      };
      // Where paint has changed, one plane nearly always tells, and the rest stay out of the cache.
      const bool is_changed = differs(3) || differs(0) || differs(1) || differs(2);
      part.rows[column / TilePart::run] |= uint64_t{is_changed} << row;
    }
  }
  return part;
}

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage {

HWY_EXPORT(blend_tiles);
HWY_EXPORT(difference);

void blend_tiles(std::span<const PlyTile> stack, const Tile& paper, const TilePart& part,
                 Tile& result) {
  HWY_DYNAMIC_DISPATCH(blend_tiles)(stack, paper, part, result);
}

TilePart difference(const Tile* a, const Tile* b) {
  if (a == b) return {};
  return HWY_DYNAMIC_DISPATCH(difference)(a ? *a : Tile::clear(), b ? *b : Tile::clear());
}

}  // namespace moulage
#endif
