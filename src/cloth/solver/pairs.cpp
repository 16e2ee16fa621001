#include "moulage/cloth/solver/pairs.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/solver/pairs.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/solver/closest-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// One vector's worth of pairs. The last of a list repeats to fill it.
class Pairs {
 public:
  Pairs(std::span<const Pair> all, size_t first)
      : pairs_(all.data() + first), count_(std::min(width, all.size() - first)) {
    if (count_ == width) return;
    for (size_t i = 0; i < width; ++i) padded_[i] = pairs_[std::min(i, count_ - 1)];
    pairs_ = padded_;
  }

  /// Also gives the w of each feature.
  HWY_INLINE Figure figure(const Quads& points, Float* w = nullptr) const {
    const auto* at = reinterpret_cast<const uint32_t*>(pairs_);
    const Float4 a = gather<4>(points.data(), at), d = gather<4>(points.data(), at + 3);
    if (w) w[0] = a.w, w[1] = d.w;
    return {gather<4>(points.data(), at + 1).xyz - a.xyz,
            gather<4>(points.data(), at + 2).xyz - a.xyz, d.xyz - a.xyz};
  }

  /// Copies the chosen pairs to `to`, which may be where they came from, and returns the end.
  HWY_INLINE Pair* copy(Flags chosen, Pair* to) const {
    for (uint32_t bits = used(chosen); bits != 0; bits &= bits - 1) {
      *to++ = pairs_[std::countr_zero(bits)];
    }
    return to;
  }

  void append(Flags chosen, const Closest& at, Float distance, Flags likely,
              std::vector<Meeting>& to) const {
    // GCC stores to these as if they were aligned, and under its sanitizer they otherwise are not.
    alignas(64) Lanes<float> weight[4], normal[3], wanted;
    for (size_t k = 0; k < 4; ++k) store(at.weight[k], weight[k], 0);
    store(at.normal, normal, 0);
    store(distance, wanted, 0);
    for (uint32_t bits = used(chosen); bits != 0; bits &= bits - 1) {
      const int i = std::countr_zero(bits);
      to.push_back({pairs_[i],
                    {weight[0][i], weight[1][i], weight[2][i], weight[3][i]},
                    {normal[0][i], normal[1][i], normal[2][i]},
                    wanted[i],
                    (bits_of(likely) >> i & 1) != 0});
    }
  }

 private:
  HWY_INLINE uint32_t used(Flags chosen) const { return bits_of(chosen) & ((1 << count_) - 1); }

  const Pair* pairs_;
  size_t count_;
  Pair padded_[width];
};

HWY_INLINE Figure between(const Figure& from, const Figure& to, Float time) {
  return {from.b + (to.b - from.b) * time, from.c + (to.c - from.c) * time,
          from.d + (to.d - from.d) * time};
}

/// The distance along the normal between the places that were closest.
HWY_INLINE Float gap_in(const Figure& f, const Closest& at) {
  return dot(at.normal, f.b * at.weight[1] + f.c * at.weight[2] + f.d * at.weight[3]);
}

template <PairKind Kind>
HWY_INLINE Float thickness(const Float* radii) {
  if (Kind == PairKind::PointFace) return Abs(radii[0]) + Abs(radii[1]);
  const Float most = each(Tolerances::edge_radius);
  return Min(radii[0], most) +
         IfThenElse(Gt(radii[1], each(0)), Min(radii[1], most), Neg(radii[1]));
}

template <PairKind Kind>
HWY_NOINLINE Closest closest_apart(const Figure& figure) {
  return closest<Kind>(figure);
}

/// The most that the pair may be held apart by: cloth that was nearer at rest must not puff up.
/// Within one part it is halved, which leaves room for shear.
template <PairKind Kind>
HWY_INLINE Float room(const Pairs& pairs, const Sweep& sweep) {
  Float parts[2];
  const Float apart = closest_apart<Kind>(pairs.figure(sweep.rest, parts)).distance;
  const Float of_cloth =
      IfThenZeroElse(Lt(apart, each(Tolerances::touching)),
                     IfThenElse(Eq(parts[0], parts[1]), apart * each(0.5F), apart));
  return IfThenElse(Lt(Min(parts[0], parts[1]), each(0)), each(1e30F), of_cloth);
}

/// Keeps the pairs that the plane between them at the start does not part by `margin` to the end.
template <PairKind Kind, bool Thick>
void sift(std::span<const Pair> all, const Sweep& sweep, float margin, std::vector<Pair>& kept) {
  const size_t before = kept.size();
  kept.resize(before + all.size());
  Pair* end = kept.data() + before;
  for (size_t first = 0; first < all.size(); first += width) {
    const Pairs pairs(all, first);
    Float radii[2];
    const Figure from = pairs.figure(sweep.start, radii);
    const Float3 normal = closest<Kind>(from).normal;
    const Float apart =
        Min(separation<Kind>(from, normal), separation<Kind>(pairs.figure(sweep.end), normal));
    end = pairs.copy(Lt(apart, Thick ? thickness<Kind>(radii) + each(margin) : each(margin)), end);
  }
  kept.resize(end - kept.data());
}

template <PairKind Kind>
void foresee_kind(std::vector<Pair>& all, const Sweep& sweep, Tolerances within,
                  std::vector<Meeting>& meetings) {
  Pair* watched = all.data();
  for (size_t first = 0; first < all.size(); first += width) {
    const Pairs pairs(all, first);
    Float radii[2];
    const Figure from = pairs.figure(sweep.start, radii), to = pairs.figure(sweep.end);
    const Flags of_cloth = Gt(Min(radii[0], radii[1]), each(0));
    Float wanted = thickness<Kind>(radii);
    if (Kind == PairKind::EdgeEdge)
      wanted = IfThenElse(of_cloth, wanted * each(Tolerances::edge_share), wanted);
    wanted = Min(wanted, room<Kind>(pairs, sweep));
    Closest at = closest_apart<Kind>(from);
    const Flags distinct = And(Gt(wanted, each(0)), Gt(at.distance, each(1e-6F)));
    const Float apart = Min(at.distance, separation<Kind>(to, at.normal));
    const Flags watch =
        And(distinct, Lt(apart, Max(wanted, each(within.skin)) + each(within.slack())));

    // Newton's method finds when they first touch. Planes from the start would stop what slides by.
    Float time = each(0);
    for (int round = 0; round < 5; ++round) {
      const Float closing = gap_in(from, at) - gap_in(to, at), left = at.distance - wanted;
      const Flags nears = And(And(watch, Gt(left, each(within.slack()))),
                              And(Gt(closing, each(0.1F * within.slack())), Lt(time, each(1))));
      if (AllFalse(floats, nears)) break;
      time = IfThenElse(nears, Min(time + left / closing, each(1)), time);
      at = closest_apart<Kind>(between(from, to, time));
    }
    Flags touches = And(And(watch, Gt(at.distance, each(1e-6F))),
                        Le(at.distance - wanted, each(within.slack())));

    // For what slides just beside a face or an edge, that one's plane counts: a flat mesh has no
    // bumps.
    const Float per_size = each(1) / Sqrt(safely(dot(at.flat, at.flat)));
    const Float cosine = dot(at.flat, at.normal) * per_size;
    const Flags beside = Gt(Abs(cosine), each(0.7F));
    const Float3 travel = (to.b - from.b) * at.weight[1] + (to.c - from.c) * at.weight[2] +
                          (to.d - from.d) * at.weight[3];
    const Flags slides =
        And(beside, Gt(dot(travel, travel), each(0.1F * within.slack() * within.slack())));
    at.normal = choose(slides, at.flat * CopySign(per_size, cosine), at.normal);
    const Float lower = IfThenElseZero(slides, at.distance * (each(1) - Abs(cosine)));
    if (Kind == PairKind::EdgeEdge) {
      // Other contacts, of ends or of parallel edges, are also those of points with faces.
      const Flags cross_over = And(is_between(at.weight[1]), is_between(Neg(at.weight[3])));
      touches = And(touches, Or(slides, And(beside, cross_over)));
    }
    const Flags likely =
        Lt(Min(gap_in(from, at), gap_in(to, at)), wanted - lower + each(0.1F * within.slack()));
    // A point that hangs over one face is also near those around it, which add nothing.
    if (Kind == PairKind::PointFace)
      touches =
          AndNot(AndNot(Or(likely, slides), And(of_cloth, Lt(Abs(cosine), each(0.95F)))), touches);
    if (!AllFalse(floats, touches)) pairs.append(touches, at, wanted - lower, likely, meetings);
    watched = pairs.copy(watch, watched);
  }
  all.resize(watched - all.data());
}

/// When the plane of `normal` stops parting the features by `least`, as a share of the way.
template <PairKind Kind>
HWY_INLINE Float safe_share(const Figure& from, const Figure& to, const Float3& normal,
                            Float least) {
  // The separation is concave in time, so it stays above its chord.
  const Float now = separation<Kind>(from, normal), then = separation<Kind>(to, normal);
  return IfThenElse(Ge(then, least), each(1), (now - least) / safely(now - then));
}

template <PairKind Kind>
void impacts_of_kind(std::span<const Pair> candidates, const Sweep& sweep, Tolerances within,
                     std::vector<Meeting>& impacts) {
  std::vector<Pair> all;
  sift<Kind, false>(candidates, sweep, within.floor(), all);
  for (size_t first = 0; first < all.size(); first += width) {
    const Pairs pairs(all, first);
    const Figure from = pairs.figure(sweep.start), to = pairs.figure(sweep.end);
    const Float most = room<Kind>(pairs, sweep), start = closest_apart<Kind>(from).distance;
    const Float floor = Min(each(within.floor()), most * each(0.2F));
    const Float near = Min(floor, start * each(0.8F));
    Flags open = And(Gt(most, each(0)), Gt(start, each(1e-6F))), hit = hn::MaskFalse(floats);
    Float time = each(0);
    Closest at = closest_apart<Kind>(from);
    for (int round = 0; round < 48 && !AllFalse(floats, open); ++round) {
      const Figure now = between(from, to, time);
      at = closest_apart<Kind>(now);
      const Flags ended = Ge(time, each(1));
      // A pair that is under the floor already may not end up closer still.
      const Float least = IfThenElse(ended, Min(floor, start * each(0.998F)), near);
      const Flags hits =
          And(open, Lt(IfThenElse(ended, at.distance, separation<Kind>(now, at.normal)), least));
      hit = Or(hit, hits);
      open = AndNot(Or(hits, ended), open);
      const Float share = safe_share<Kind>(now, to, at.normal, near * each(0.5F));
      const Float next = IfThenElse(Ge(share, each(1)), each(1), time + (each(1) - time) * share);
      time = IfThenElse(open, next, time);
    }
    hit = Or(hit, open);
    const Float wanted = Max(Min(start, Min(most, each(0.4F * within.skin))), floor * each(2));
    if (!AllFalse(floats, hit)) pairs.append(hit, at, wanted, hit, impacts);
  }
}

void keep_near_pairs(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep,
                     Tolerances within, std::vector<Pair>& near) {
  (kind == PairKind::PointFace
       ? sift<PairKind::PointFace, true>
       : sift<PairKind::EdgeEdge, true>)(pairs, sweep, within.slack(), near);
}

void foresee_pairs(PairKind kind, std::vector<Pair>& pairs, const Sweep& sweep, Tolerances within,
                   std::vector<Meeting>& meetings) {
  (kind == PairKind::PointFace ? foresee_kind<PairKind::PointFace>
                               : foresee_kind<PairKind::EdgeEdge>)(pairs, sweep, within, meetings);
}

void impacts_of_pairs(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep,
                      Tolerances within, std::vector<Meeting>& impacts) {
  (kind == PairKind::PointFace
       ? impacts_of_kind<PairKind::PointFace>
       : impacts_of_kind<PairKind::EdgeEdge>)(pairs, sweep, within, impacts);
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(keep_near_pairs);
HWY_EXPORT(foresee_pairs);
HWY_EXPORT(impacts_of_pairs);

void keep_near(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep, Tolerances within,
               std::vector<Pair>& near) {
  HWY_DYNAMIC_DISPATCH(keep_near_pairs)(kind, pairs, sweep, within, near);
}

void foresee(PairKind kind, std::vector<Pair>& pairs, const Sweep& sweep, Tolerances within,
             std::vector<Meeting>& meetings) {
  HWY_DYNAMIC_DISPATCH(foresee_pairs)(kind, pairs, sweep, within, meetings);
}

void find_impacts(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep, Tolerances within,
                  std::vector<Meeting>& impacts) {
  HWY_DYNAMIC_DISPATCH(impacts_of_pairs)(kind, pairs, sweep, within, impacts);
}

}  // namespace moulage::cloth
#endif
