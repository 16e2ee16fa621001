#include "moulage/paint/tile_kernels.h"

#include "moulage/core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/paint/tile_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/paint/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::paint::HWY_NAMESPACE {

/// How much of its flow a round nib gives, by the square of the distance from its centre.
struct Fade {
  Real edge, per_fade;

  HWY_INLINE explicit Fade(const Nib& nib) : edge(all(nib.edge)), per_fade(all(nib.per_fade)) {}
  HWY_INLINE Real operator()(Real squared) const {
    const Real inside = saturated((edge - Sqrt(squared)) * per_fade);
    return inside * inside * (all(3) - inside - inside);
  }
};

/// The same for a tip. A decal's is all or nothing, since lay() applies its alpha.
HWY_INLINE Real tip_share(const Picture& tip, Real right, Real down, Real height) {
  const Real share = Sampler(tip, right, down)(tip.planes - 1);
  return IfThenElseZero(And(Le(Abs(height), all(1)), Gt(share, all(0))),
                        tip.planes == 1 ? share : all(1));
}

/// The part of a patch that is in the tile at `origin`, in the tile's own texels.
HWY_INLINE TexelRect in_tile(const Patch& patch, glm::ivec2 origin) {
  return TexelRect{patch.bounds.first - origin, patch.bounds.last - origin}.clipped(
      {{0, 0}, glm::ivec2(Tile::side - 1)});
}

/// A linear function of a patch's texels, down one column of vectors.
struct Ramp {
  Real top, step;

  HWY_INLINE Ramp(float across, float down, float start, Real x)
      : top(all(across) * x + all(start)), step(all(down)) {}
  HWY_INLINE Real operator()(Real y) const { return top + step * y; }
};

/// One column of the vectors that hold a patch's part of a tile.
struct Column {
  int first, last;  ///< The indices in the tile of its top and bottom vectors
  Real top;         ///< The patch's row at the top
  /// Lanes beside the bounds must get nothing, or the result would depend on the vector's width.
  hn::Mask<Tag> in_bounds;
  Ramp axes[3], edges[3];

  /// Not below zero within the patch's edges.
  HWY_INLINE Real inside(Real y) const { return Min(Min(edges[0](y), edges[1](y)), edges[2](y)); }
  /// Calls visit(index in the tile, row of the patch).
  template <class Visit>
  HWY_INLINE void for_each_row(const Visit& visit) const {
    Real y = top;
    for (int at = first; at <= last; at += Tile::side, y = y + all(1)) visit(at, y);
  }
};

template <class Visit>
HWY_INLINE void for_each_column(const Patch& patch, const TexelRect rect, glm::ivec2 origin,
                                const Visit& visit) {
  const glm::ivec2 shift = origin - patch.bounds.first;
  const Real last = all(patch.bounds.last.x - patch.bounds.first.x);
  for (int left = rect.first.x & -lanes; left <= rect.last.x; left += lanes) {
    const Real x = hn::Iota(tag, 0) + all(left + shift.x);
    const auto axis = [&](int i) HWY_ATTR {
      return Ramp(patch.across[i], patch.down[i], patch.start[i], x);
    };
    const auto edge = [&](int i) HWY_ATTR {
      return Ramp(patch.edges[i].x, patch.edges[i].y, patch.edges[i].z, x);
    };
    visit(Column{rect.first.y * Tile::side + left,
                 rect.last.y * Tile::side + left,
                 all(rect.first.y + shift.y),
                 And(Ge(x, all(0)), Le(x, last)),
                 {axis(0), axis(1), axis(2)},
                 {edge(0), edge(1), edge(2)}});
  }
}

/// Calls visit(index in the tile, amount, right, down) for each vector that holds part of `rect`.
template <bool HasEdges, bool HasTip, class Visit>
HWY_INLINE void stamp_as(const Patch& patch, const TexelRect rect, glm::ivec2 origin,
                         const Visit& visit) {
  const Fade fade(patch.nib);
  for_each_column(patch, rect, origin, [&](const Column& column) HWY_ATTR {
    const Real flow = IfThenElseZero(column.in_bounds, all(patch.nib.flow));
    column.for_each_row([&](int at, Real y) HWY_ATTR {
      const Real right = column.axes[0](y), down = column.axes[1](y);
      const Real height = HasEdges ? column.axes[2](y) : all(0);
      Real amount = HasEdges ? IfThenElseZero(Ge(column.inside(y), all(0)), flow) : flow;
      if constexpr (HasTip) {
        amount = amount * tip_share(*patch.nib.tip, right, down, height);
      } else {
        const Real squared = right * right + down * down;
        amount = amount * fade(HasEdges ? squared + height * height : squared);
      }
      visit(at, amount, right, down);
    });
  });
}

/// Further from a map's origin than any dab reaches.
constexpr float nowhere = 1e25F;

HWY_INLINE void make_known(PlaceMap& map, const TexelRect& rect) {
  const TilePart part = TilePart::box(rect.first, rect.last);
  part.without(map.known).for_each(lanes, [&](int at) HWY_ATTR {
    for (size_t i = 0; i < 3; ++i) Store(all(i == 0 ? nowhere : 0), tag, &map.places[i][at]);
  });
  map.known.add(part);
}

/// A triangle takes the texels inside it, and those of its margin that no other has.
HWY_NOINLINE void draw_faces(PlaceMap& map, size_t count, glm::ivec2 origin) {
  for (; map.drawn < count; ++map.drawn) {
    const Patch& face = map.faces[map.drawn];
    const TexelRect rect = in_tile(face, origin);
    make_known(map, rect);
    for_each_column(face, rect, origin, [&](const Column& column) HWY_ATTR {
      column.for_each_row([&](int at, Real y) HWY_ATTR {
        const auto is_free = Eq(Load(tag, &map.places[0][at]), all(nowhere));
        const Real least = IfThenZeroElse(is_free, all(paint_margin));
        const auto is_ours = And(column.in_bounds, Ge(column.inside(y), least));
        HWY_UNROLL(3)
        for (size_t i = 0; i < 3; ++i) {
          float* place = &map.places[i][at];
          Store(IfThenElse(is_ours, column.axes[i](y), Load(tag, place)), tag, place);
        }
      });
    });
  }
}

/// As stamp_as(), for a patch on a map.
template <bool IsBall, bool HasTip, class Visit>
HWY_INLINE void stamp_mapped(const Patch& patch, const TexelRect rect, glm::ivec2 origin,
                             const Visit& visit) {
  PlaceMap& map = *patch.map;
  if (map.drawn < patch.faces) draw_faces(map, patch.faces, origin);
  make_known(map, rect);
  const Fade fade(patch.nib);
  const Vec3f start = patch.start, across = patch.across, downward = patch.down, out = patch.out;
  for_each_column(patch, rect, origin, [&](const Column& column) HWY_ATTR {
    const Real flow = IfThenElseZero(column.in_bounds, all(patch.nib.flow));
    column.for_each_row([&](int at, Real) HWY_ATTR {
      const Real place[] = {Load(tag, &map.places[0][at]), Load(tag, &map.places[1][at]),
                            Load(tag, &map.places[2][at])};
      const auto axis = [&](int i) HWY_ATTR {
        if (IsBall) return all(start[i]) + all(across.x) * place[i];
        return (all(start[i]) + all(across[i]) * place[0]) +
               (all(downward[i]) * place[1] + all(out[i]) * place[2]);
      };
      const Real right = axis(0), down = axis(1), height = axis(2);
      const Real share = HasTip ? tip_share(*patch.nib.tip, right, down, height)
                                : fade(right * right + down * down + height * height);
      visit(at, flow * share, right, down);
    });
  });
}

template <class Visit>
HWY_INLINE void stamp(const Patch& patch, const TexelRect& rect, glm::ivec2 origin,
                      const Visit& visit) {
  if (patch.map) {
    if (patch.nib.tip) return stamp_mapped<false, true>(patch, rect, origin, visit);
    if (patch.is_ball) return stamp_mapped<true, false>(patch, rect, origin, visit);
    return stamp_mapped<false, false>(patch, rect, origin, visit);
  }
  // Edges of zero pass everything, so tips need no form without them.
  if (patch.nib.tip) return stamp_as<true, true>(patch, rect, origin, visit);
  if (patch.has_edges) return stamp_as<true, false>(patch, rect, origin, visit);
  stamp_as<false, false>(patch, rect, origin, visit);
}

HWY_INLINE TilePart part_of(std::span<const Patch> patches, glm::ivec2 origin) {
  TilePart part;
  for (const Patch& patch : patches) {
    const TexelRect rect = in_tile(patch, origin);
    part.add(TilePart::box(rect.first, rect.last));
  }
  return part;
}

HWY_INLINE void zero(const TilePart& part, float* values) {
  part.for_each(lanes, [values](int at) HWY_ATTR { Store(all(0), tag, values + at); });
}

HWY_FLATTEN void keep_strongest(std::span<const Patch> patches, glm::ivec2 origin, float* values) {
  for (const Patch& patch : patches) {
    stamp(patch, in_tile(patch, origin), origin,
          [values](int at, Real amount, Real, Real)
              HWY_ATTR { Store(Max(Load(tag, values + at), amount), tag, values + at); });
  }
}

HWY_FLATTEN TilePart cover(std::span<const Patch> patches, bool builds_up, glm::ivec2 origin,
                           Coverage& coverage) {
  float* values = coverage.values.data();
  const TilePart reached = part_of(patches, origin);
  zero(reached.without(coverage.known), values);
  coverage.known.add(reached);
  if (!builds_up) {
    keep_strongest(patches, origin, values);
    return reached;
  }
  const auto build_up = [values](int at, Real amount, auto...) HWY_ATTR {
    const Real old = Load(tag, values + at);
    Store(old + (all(1) - old) * amount, tag, values + at);
  };
  for (size_t begin = 0, end = 1; begin < patches.size(); begin = end++) {
    while (!patches[end - 1].ends_dab) ++end;
    const std::span<const Patch> dab = patches.subspan(begin, end - begin);
    if (dab.size() == 1) {
      stamp(dab[0], in_tile(dab[0], origin), origin, build_up);
      continue;
    }
    // The patches of one dab overlap along their borders, where paint must not build up twice.
    alignas(64) TileValues amounts;
    const TilePart part = part_of(dab, origin);
    zero(part, amounts.data());
    keep_strongest(dab, origin, amounts.data());
    part.for_each(lanes, [&](int at) HWY_ATTR { build_up(at, Load(tag, &amounts[at])); });
  }
  return reached;
}

/// How low the paper lies at each texel of a tile, from 0 to 1.
const float* paper_tooth() {
  alignas(64) static const TileValues tooth = [] {
    TileValues values;
    Random random(1);
    for (float& value : values) value = float(0.75 * random.uniform() + 0.25 * random.uniform());
    return values;
  }();
  return tooth.data();
}

template <bool IsPlain>
HWY_INLINE void blend_as(const Tile& before, const Coverage& coverage, const Ink ink,
                         const TilePart part, glm::ivec2 origin, Tile& after) {
  const float* tooth = IsPlain ? nullptr : paper_tooth();
  // Each tile takes the runs of the tooth in an order of its own, so that no pattern repeats.
  const int shuffle = IsPlain ? 0 : mix_bits(origin.y * max_image_side + origin.x) & 0xff0;
  const Vec4f goal = ink.target * float{Tile::full};
  const float per_grain = 1 / (1 - 0.6F * ink.grain);
  part.for_each(lanes, [&](int at) HWY_ATTR {
    Real amount = Load(tag, &coverage.values[at]), scale = all(1);
    if constexpr (!IsPlain) {
      const Real depth = Load(tag, tooth + (at ^ shuffle)) * all(ink.grain);
      amount = saturated((amount - depth) * all(per_grain));
      if (ink.alpha_locked) scale = load_share(before, 3, at);
    }
    amount = amount * all(ink.opacity);
    // All loads come first: the planes lie 8 KB apart, so a store would seem to clash with them.
    const Real old[] = {load(before, 0, at), load(before, 1, at), load(before, 2, at),
                        load(before, 3, at)};
    HWY_UNROLL(4)
    for (int c = 0; c < 4; ++c) {
      const Real to = IsPlain ? all(goal[c]) : all(goal[c]) * scale;
      store(old[c] + (to - old[c]) * amount, after, c, at);
    }
  });
}

HWY_FLATTEN void blend(const Tile& before, const Coverage& coverage, const Ink& ink,
                       const TilePart& part, glm::ivec2 origin, Tile& after) {
  if (ink.grain == 0 && !ink.alpha_locked) {
    return blend_as<true>(before, coverage, ink, part, origin, after);
  }
  blend_as<false>(before, coverage, ink, part, origin, after);
}

HWY_FLATTEN void trace(std::span<const Patch> dab, glm::ivec2 origin, Footprint& footprint) {
  footprint.part = part_of(dab, origin);
  for (TileValues* values : {&footprint.amounts, &footprint.rights, &footprint.downs}) {
    zero(footprint.part, values->data());
  }
  for (const Patch& patch : dab) {
    stamp(patch, in_tile(patch, origin), origin,
          [&](int at, Real amount, Real right, Real down) HWY_ATTR {
            const auto is_stronger = Gt(amount, Load(tag, &footprint.amounts[at]));
            const auto keep = [&](Real value, TileValues& values) HWY_ATTR {
              Store(IfThenElse(is_stronger, value, Load(tag, &values[at])), tag, &values[at]);
            };
            keep(amount, footprint.amounts);
            keep(right, footprint.rights);
            keep(down, footprint.downs);
          });
  }
}

void weigh(const Nib& nib, const float* rights, const float* downs, const float* heights,
           size_t count, float* amounts) {
  const Fade fade(nib);
  for (size_t i = 0; i < count; i += lanes) {
    const Real x = LoadU(tag, rights + i), y = LoadU(tag, downs + i), z = LoadU(tag, heights + i);
    const Real share = nib.tip ? tip_share(*nib.tip, x, y, z) : fade(x * x + y * y + z * z);
    StoreU(share * all(nib.flow), tag, amounts + i);
  }
}

}  // namespace moulage::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::paint {

HWY_EXPORT(cover);
HWY_EXPORT(blend);
HWY_EXPORT(trace);
HWY_EXPORT(weigh);

Ink::Ink(const Brush& brush)
    : target(Vec4(brush.color.r, brush.color.g, brush.color.b, 1) * brush.density),
      opacity(float(brush.opacity * (brush.density > 0 ? brush.color.a : 1))),
      grain(float(brush.grain)),
      builds_up(brush.builds_up),
      alpha_locked(brush.alpha_locked) {}

TilePart cover(std::span<const Patch> patches, bool builds_up, glm::ivec2 origin,
               Coverage& coverage) {
  return HWY_DYNAMIC_DISPATCH(cover)(patches, builds_up, origin, coverage);
}

void blend(const Tile& before, const Coverage& coverage, const Ink& ink, const TilePart& part,
           glm::ivec2 origin, Tile& after) {
  HWY_DYNAMIC_DISPATCH(blend)(before, coverage, ink, part, origin, after);
}

void trace(std::span<const Patch> dab, glm::ivec2 origin, Footprint& footprint) {
  HWY_DYNAMIC_DISPATCH(trace)(dab, origin, footprint);
}

void weigh(const Nib& nib, const float* rights, const float* downs, const float* heights,
           size_t count, float* amounts) {
  HWY_DYNAMIC_DISPATCH(weigh)(nib, rights, downs, heights, count, amounts);
}

}  // namespace moulage::paint
#endif
