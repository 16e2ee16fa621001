#include "moulage/image/blend_kernels.h"

#include <hwy/cache_control.h>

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

/// What a ply's numbers are multiplied by, to run from 0 to 1.
HWY_INLINE Real share_of(const PlyTile& ply, int at) {
  const Real share = all(ply.opacity * (1.0F / Tile::full));
  return ply.mask ? share * (all(1) - load_share(*ply.mask, 3, at)) : share;
}

/// `look` is the colour of paper and paint together, and `cover` the alpha of the paint alone.
HWY_INLINE void lay_ply(const PlyTile& ply, int at, Real paper_alpha, Real (&look)[3],
                        Real& cover) {
  const Real share = share_of(ply, at);
  const Real alpha = load(*ply.paint, 3, at) * share, through = all(1) - alpha;
  const Real back_alpha = cover + paper_alpha * (all(1) - cover);
  const auto each_colour = [&](const auto& laid) HWY_ATTR {
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c) look[c] = laid(c, load(*ply.paint, c, at) * share);
  };
  if (ply.gain) {
    each_colour([&](int c, Real source) HWY_ATTR {
      if (ply.on_clear) source = source + load_share(*ply.on_clear, c, at) * (all(1) - back_alpha);
      return look[c] * load_share(*ply.gain, c, at) + source;
    });
  } else if (ply.mode == BlendMode::Normal) {
    each_colour([&](int c, Real source) HWY_ATTR { return look[c] * through + source; });
  } else {
    each_colour([&](int c, Real source) HWY_ATTR {
      return look[c] * through + mixed(ply.mode, source, alpha, look[c], back_alpha);
    });
  }
  cover = cover * through + alpha;
}

/// A stack reads more planes at once than the processor can foresee.
HWY_INLINE void prefetch_row(std::span<const PlyTile> stack, const Tile& result, int at) {
  const auto planes = [at](const Tile* tile, int first, int end) {
    for (int c = first; tile && c < end; ++c) hwy::Prefetch(&tile->planes[c][at]);
  };
  for (const PlyTile& ply : stack) {
    planes(ply.paint, 0, 4);
    planes(ply.mask, 3, 4);
    planes(ply.gain, 0, 3);
    planes(ply.on_clear, 0, 3);
  }
  planes(&result, 0, 4);
}

HWY_FLATTEN void blend_tiles(std::span<const PlyTile> stack, const Tile& paper,
                             const TilePart& part, Tile& result) {
  // In the order of memory, where two runs share a cache line.
  std::array<int, Tile::area / TilePart::run> starts;
  size_t count = 0;
  for (int row = 0; row < Tile::side; ++row) {
    for (size_t i = 0; i < part.rows.size(); ++i) {
      starts[count] = row * Tile::side + int(i) * TilePart::run;
      count += part.rows[i] >> row & 1;
    }
  }
  constexpr size_t ahead = 8;
  for (size_t i = 0; i < count + ahead; ++i) {
    if (i < count && (i == 0 || starts[i] / 32 != starts[i - 1] / 32)) {
      prefetch_row(stack, result, starts[i]);
    }
    if (i < ahead) continue;
    for (int at = starts[i - ahead], end = at + TilePart::run; at < end; at += lanes) {
      const Real ground[] = {load_share(paper, 0, at), load_share(paper, 1, at),
                             load_share(paper, 2, at), load_share(paper, 3, at)};
      Real look[] = {ground[0], ground[1], ground[2]}, cover = all(0);
      for (const PlyTile& ply : stack) lay_ply(ply, at, ground[3], look, cover);
      HWY_UNROLL(3)
      for (int c = 0; c < 3; ++c) {
        store((look[c] - ground[c] * (all(1) - cover)) * all(Tile::full), result, c, at);
      }
      store(cover * all(Tile::full), result, 3, at);
    }
  }
}

HWY_FLATTEN void fold_tiles(std::span<const PlyTile> run, const Fold& result) {
  const Real full = all(Tile::full);
  for (int at = 0; at < Tile::area; at += lanes) {
    for (int c = 0; c < 3; ++c) {
      Real gain = all(1), paint = all(0), on_clear = all(0), bare = all(1);
      for (const PlyTile& ply : run) {
        const Real share = share_of(ply, at), source = load(*ply.paint, c, at) * share;
        const Real through = all(1) - load(*ply.paint, 3, at) * share;
        const bool multiplies = ply.mode == BlendMode::Multiply;
        const Real kept = multiplies                      ? through + source
                          : ply.mode == BlendMode::Screen ? all(1) - source
                                                          : through;
        gain = gain * kept;
        paint = multiplies ? paint * kept : paint * kept + source;
        on_clear = multiplies ? on_clear * kept + source * bare : on_clear * kept;
        bare = bare * through;
      }
      store(gain * full, *result.gain, c, at);
      store(paint * full, *result.paint, c, at);
      if (result.on_clear) store(on_clear * full, *result.on_clear, c, at);
      if (c == 0) store((all(1) - bare) * full, *result.paint, 3, at);
    }
  }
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
HWY_EXPORT(fold_tiles);
HWY_EXPORT(difference);

void blend_tiles(std::span<const PlyTile> stack, const Tile& paper, const TilePart& part,
                 Tile& result) {
  HWY_DYNAMIC_DISPATCH(blend_tiles)(stack, paper, part, result);
}

void fold_tiles(std::span<const PlyTile> run, const Fold& result) {
  HWY_DYNAMIC_DISPATCH(fold_tiles)(run, result);
}

TilePart difference(const Tile* a, const Tile* b) {
  if (a == b) return {};
  return HWY_DYNAMIC_DISPATCH(difference)(a ? *a : Tile::clear(), b ? *b : Tile::clear());
}

}  // namespace moulage
#endif
