#include "moulage/paint/tile_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/paint/tile_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moulage::paint::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Real = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Real all(double value) { return hn::Set(tag, static_cast<float>(value)); }

/// The part of a patch that is in the tile at `origin`, in the tile's own texels.
HWY_INLINE TexelRect in_tile(const Patch& patch, glm::ivec2 origin) {
  return TexelRect{patch.bounds.first - origin, patch.bounds.last - origin}.clipped(
      {{0, 0}, glm::ivec2(Tile::side - 1)});
}

/// a·x + b·y + c over the middles of a tile's texels. Its constant is moved to the tile in double
/// precision, so floats suffice on the largest image.
struct Ramp {
  Real a, b, c;

  HWY_INLINE Ramp(const Vec3& terms, glm::ivec2 origin)
      : a(all(terms.x)), b(all(terms.y)), c(all(dot(terms, Vec3(Vec2(origin) + 0.5, 1)))) {}
  HWY_INLINE Real operator()(Real x, Real y) const { return (a * x + c) + b * y; }
};

/// Sets each value under the patch to merge(value, the dab's flow there).
template <bool HasEdges, class Merge>
HWY_INLINE void stamp(const Touch& touch, glm::ivec2 origin, float* values, const Merge& merge) {
  const Dab& dab = *touch.dab;
  const Patch& patch = *touch.patch;
  const TexelRect rect = in_tile(patch, origin);
  const Mat2 rows = transpose(patch.radii_from_texels);
  const Ramp across({rows[0], -dot(rows[0], patch.center)}, origin);
  const Ramp down({rows[1], -dot(rows[1], patch.center)}, origin);
  const auto edge = [&](int i) { return Ramp(HasEdges ? (*patch.edges)[i] : Vec3(0), origin); };
  const Ramp edges[] = {edge(0), edge(1), edge(2)};
  const Real zero = all(0), one = all(1), height_squared = all(patch.height * patch.height);
  const Real reach = all(dab.reach), per_fade = all(1 / (dab.reach - dab.solid));
  const Real flow = all(dab.flow);

  for (int column = rect.first.x / lanes * lanes; column <= rect.last.x; column += lanes) {
    // Lanes beside the bounds get nothing, so the result does not depend on the vector's width.
    const Real x = hn::Iota(tag, static_cast<float>(column));
    const Real lane_flow =
        IfThenElseZero(And(Ge(x, all(rect.first.x)), Le(x, all(rect.last.x))), flow);
    Real y = all(rect.first.y);
    for (int row = rect.first.y; row <= rect.last.y; ++row, y = y + one) {
      const Real s = across(x, y), t = down(x, y);
      const Real distance = Sqrt(s * s + t * t + height_squared);
      const Real inside = Min(Max((reach - distance) * per_fade, zero), one);
      Real amount = inside * inside * (all(3) - inside - inside) * lane_flow;
      if constexpr (HasEdges) {
        const Real nearest = Min(Min(edges[0](x, y), edges[1](x, y)), edges[2](x, y));
        amount = IfThenElseZero(Ge(nearest, zero), amount);
      }
      float* at = values + row * Tile::side + column;
      Store(merge(Load(tag, at), amount), tag, at);
    }
  }
}

/// Calls visit(index) for each vector of a tile that holds part of `rect`.
template <class Visit>
HWY_INLINE void for_each_vector(const TexelRect rect, const Visit& visit) {
  for (int row = rect.first.y; row <= rect.last.y; ++row) {
    for (int column = rect.first.x / lanes * lanes; column <= rect.last.x; column += lanes) {
      visit(row * Tile::side + column);
    }
  }
}

TexelRect cover(std::span<const Touch> touches, bool builds_up, glm::ivec2 origin,
                Coverage& coverage) {
  const auto strongest = [](Real old, Real amount) HWY_ATTR { return Max(old, amount); };
  const auto build_up = [](Real old, Real amount)
                            HWY_ATTR { return old + (all(1) - old) * amount; };
  float* values = coverage.values.data();
  // The patches of one dab overlap along their borders, where paint must not build up twice. They
  // meet here first.
  std::optional<Coverage> of_dab;
  TexelRect reached, reached_by_dab;

  for (size_t i = 0; i < touches.size(); ++i) {
    const Touch& touch = touches[i];
    const TexelRect rect = in_tile(*touch.patch, origin);
    reached.add(rect);
    if (!touch.patch->edges) {
      builds_up ? stamp<false>(touch, origin, values, build_up)
                : stamp<false>(touch, origin, values, strongest);
      continue;
    }
    if (builds_up && !of_dab) of_dab.emplace();
    stamp<true>(touch, origin, builds_up ? of_dab->values.data() : values, strongest);
    reached_by_dab.add(rect);
    if (builds_up && (i + 1 == touches.size() || touches[i + 1].dab != touch.dab)) {
      float* amounts = of_dab->values.data();
      for_each_vector(reached_by_dab, [&](int at) HWY_ATTR {
        Store(build_up(Load(tag, values + at), Load(tag, amounts + at)), tag, values + at);
        Store(all(0), tag, amounts + at);
      });
      reached_by_dab = {};
    }
  }
  return reached;
}

void blend(const Tile& before, const Coverage& coverage, const Vec4& target, double opacity,
           const TexelRect& rect, Tile& after) {
  const hn::RebindToSigned<Tag> whole;
  const hn::Rebind<uint16_t, Tag> narrow;
  const Real limit = all(opacity);
  for (int channel = 0; channel < 4; ++channel) {
    const Real goal = all(target[channel] * Tile::full);
    for_each_vector(rect, [&](int at) HWY_ATTR {
      const Real old = ConvertTo(tag, PromoteTo(whole, Load(narrow, &before.planes[channel][at])));
      const Real value = old + (goal - old) * (Load(tag, &coverage.values[at]) * limit);
      Store(DemoteTo(narrow, NearestInt(value)), narrow, &after.planes[channel][at]);
    });
  }
}

}  // namespace moulage::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::paint {

HWY_EXPORT(cover);
HWY_EXPORT(blend);

TexelRect cover(std::span<const Touch> touches, bool builds_up, glm::ivec2 origin,
                Coverage& coverage) {
  return HWY_DYNAMIC_DISPATCH(cover)(touches, builds_up, origin, coverage);
}

void blend(const Tile& before, const Coverage& coverage, const Vec4& target, double opacity,
           const TexelRect& rect, Tile& after) {
  HWY_DYNAMIC_DISPATCH(blend)(before, coverage, target, opacity, rect, after);
}

}  // namespace moulage::paint
#endif
