// Where a point and a triangle, or two edges, come closest. Included once for each Highway target.

#if defined(MOULAGE_CLOTH_CLOSEST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_CLOTH_CLOSEST_INL_H
#undef MOULAGE_CLOTH_CLOSEST_INL_H
#else
#define MOULAGE_CLOTH_CLOSEST_INL_H
#endif

#include "moulage/cloth/solver/pairs.h"
#include "moulage/cloth/solver/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// A pair's last three points, from its first.
struct Figure {
  Float3 b, c, d;
};

struct Closest {
  Float weight[4];  ///< Of the four points: the sum leads from the second feature to the first
  Float3 normal;    ///< The direction of that sum, of unit length
  Float distance;
  Float3 flat;  ///< At right angles to both features, of any length and either sign
};

HWY_INLINE Float safely(Float divisor) { return Max(divisor, each(1e-30F)); }

/// The offset between near points on long features is the small difference of large numbers. So its
/// direction comes from `flat` where it is `inside` both, and is else squared off against `along`.
HWY_INLINE void set_direction(Closest& closest, Float3 offset, Flags inside, const Float3& along) {
  offset = offset - along * (dot(along, offset) / safely(dot(along, along)));
  const Float3& flat = closest.flat;
  offset = choose(inside, flat * (dot(flat, offset) / safely(dot(flat, flat))), offset);
  closest.distance = Sqrt(dot(offset, offset));
  closest.normal = offset * (each(1) / Max(closest.distance, each(1e-15F)));
}

HWY_INLINE Flags is_between(Float share) { return And(Gt(share, each(0)), Lt(share, each(1))); }

HWY_INLINE Closest closest_to_face(const Figure& f) {
  const Float zero = each(0), one = each(1);
  const Float3 none{zero, zero, zero}, bc = f.c - f.b, cd = f.d - f.c, db = f.b - f.d;
  Closest result;
  result.flat = cross(db, bc);
  const Float area = dot(result.flat, result.flat);
  const Float of_b = dot(result.flat, cross(f.c, cd)), of_c = dot(result.flat, cross(f.d, db));
  const Float of_d = area - of_b - of_c;
  const Flags inside = And(Gt(Min(Min(of_b, of_c), of_d), zero), Gt(area, each(1e-12F)));

  const Float s = clamp01(Neg(dot(f.b, bc)) / safely(dot(bc, bc)));
  const Float t = clamp01(Neg(dot(f.c, cd)) / safely(dot(cd, cd)));
  const Float u = clamp01(Neg(dot(f.d, db)) / safely(dot(db, db)));
  const Float3 on_bc = f.b + bc * s, on_cd = f.c + cd * t, on_db = f.d + db * u;
  const Float to_bc = dot(on_bc, on_bc), to_cd = dot(on_cd, on_cd);
  const Flags second = Lt(to_cd, to_bc), third = Lt(dot(on_db, on_db), Min(to_bc, to_cd));
  const auto pick = [&](Float first_value, Float second_value, Float third_value) HWY_ATTR {
    return IfThenElse(third, third_value, IfThenElse(second, second_value, first_value));
  };
  const Float per_area = one / safely(area);
  result.weight[0] = one;
  result.weight[1] = Neg(IfThenElse(inside, of_b * per_area, pick(one - s, zero, u)));
  result.weight[2] = Neg(IfThenElse(inside, of_c * per_area, pick(s, one - t, zero)));
  result.weight[3] = Neg(one + result.weight[1] + result.weight[2]);
  const Float3 edge = choose(third, db, choose(second, cd, bc));
  set_direction(result, none - choose(third, on_db, choose(second, on_cd, on_bc)), inside,
                choose(is_between(pick(s, t, u)), edge, none));
  return result;
}

HWY_INLINE Closest closest_of_edges(const Figure& f) {
  const Float3 none{each(0), each(0), each(0)}, first = f.b, second = f.d - f.c;
  Closest result;
  result.flat = cross(first, second);
  const Float aa = safely(dot(first, first)), bb = safely(dot(second, second));
  const Float ab = dot(first, second), skew = dot(result.flat, result.flat);
  const Flags parallel = Lt(skew, aa * bb * each(1e-8F));
  Float s = clamp01(dot(cross(f.c, second), result.flat) / safely(skew));
  const Float t = clamp01((ab * s - dot(f.c, second)) / bb);
  s = clamp01((ab * t + dot(f.c, first)) / aa);
  result.weight[0] = each(1) - s;
  result.weight[1] = s;
  result.weight[2] = t - each(1);
  result.weight[3] = Neg(t);
  set_direction(result, first * s - (f.c + second * t),
                AndNot(parallel, And(is_between(s), is_between(t))),
                choose(is_between(t), second, choose(is_between(s), first, none)));
  result.flat = choose(Lt(skew, aa * bb * each(1e-3F)), none, result.flat);
  return result;
}

template <PairKind Kind>
HWY_INLINE Closest closest(const Figure& figure) {
  return Kind == PairKind::PointFace ? closest_to_face(figure) : closest_of_edges(figure);
}

/// How far all of the first feature lies beyond all of the second, along `normal`. Whatever the
/// normal, the features are at least that far apart.
template <PairKind Kind>
HWY_INLINE Float separation(const Figure& f, const Float3& normal) {
  const Float b = dot(normal, f.b), others = Max(dot(normal, f.c), dot(normal, f.d));
  return Kind == PairKind::PointFace ? Neg(Max(b, others)) : Min(b, each(0)) - others;
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
