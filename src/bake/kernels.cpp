#include "moulage/bake/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/bake/kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/core/triple-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::bake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, packet_size>;
using Real = hn::Vec<Tag>;
constexpr int lanes = hn::MaxLanes(Tag());
using Real3 = moulage::HWY_NAMESPACE::Triple<Real>;

HWY_INLINE Real all(float value) { return Set(Tag(), value); }
HWY_INLINE Real3 all(const Vec3f& v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE Real load(const Floats& from, int i) { return Load(Tag(), &from[i]); }
HWY_INLINE Real3 load(const Vectors& from, int i) {
  return {load(from.x, i), load(from.y, i), load(from.z, i)};
}
HWY_INLINE void store(const Real3& v, float* x, float* y, float* z) {
  Store(v.x, Tag(), x);
  Store(v.y, Tag(), y);
  Store(v.z, Tag(), z);
}
HWY_INLINE void store(const Real3& v, Vectors& to, int i) {
  store(v, &to.x[i], &to.y[i], &to.z[i]);
}

/// A vector that has no direction becomes +Z.
HWY_INLINE Real3 unit(const Real3& v) {
  const Real squared = dot(v, v);
  const auto usable = Gt(squared, all(1e-36F));
  const Real3 scaled = v * (all(1) / Sqrt(squared));
  return {IfThenElseZero(usable, scaled.x), IfThenElseZero(usable, scaled.y),
          IfThenElse(usable, scaled.z, all(1))};
}

struct Weights {
  Real u, v, w;

  HWY_INLINE Weights(const Samples& samples, int i)
      : u(load(samples.u, i)), v(load(samples.v, i)), w(all(1) - u - v) {}
  HWY_INLINE Real3 operator()(const Facet::Corners& corners) const {
    return all(corners[0]) * w + all(corners[1]) * u + all(corners[2]) * v;
  }
};

void aim(const Facet& facet, const Samples& samples, Lines& lines) {
  for (int i = 0; i < packet_size; i += lanes) {
    const Weights at(samples, i);
    const Real3 distances = all(facet.edge_distances);
    const Real inward =
        Min(Min(at.w * distances.x, at.u * distances.y), Min(at.v * distances.z, all(1)));
    const Real3 offset =
        at(facet.middle_offsets) * inward + at(facet.edge_offsets) * (all(1) - inward);
    store(at(facet.positions), lines.point, i);
    store(unit(offset), lines.outward, i);
    Store(Sqrt(dot(offset, offset)), Tag(), &lines.offset[i]);
  }
}

void normalize_normals(Hits& hits) {
  for (int i = 0; i < packet_size; i += lanes) {
    store(unit(load(hits.normal, i)), hits.normal, i);
    store(unit(load(hits.face_normal, i)), hits.face_normal, i);
  }
}

void to_tangent_space(const Facet& facet, const Samples& samples, const Vectors& normals,
                      Vectors& result) {
  for (int i = 0; i < packet_size; i += lanes) {
    const Weights at(samples, i);
    const Real3 t = unit(at(facet.tangents)), b = unit(at(facet.bitangents));
    const Real3 n = unit(at(facet.normals)), wanted = load(normals, i), first = cross(b, n);
    // Cramer's rule. Of the determinant, only the sign outlasts the scaling to unit length.
    const Real3 solved{dot(wanted, first), dot(wanted, cross(n, t)), dot(wanted, cross(t, b))};
    store(unit(solved * CopySign(all(1), dot(t, first))), result, i);
  }
}

void find_hemispheres(const Hits& hits, float side, float offset, Hemispheres& result) {
  for (int i = 0; i < packet_size; i += lanes) {
    const Real3 n = load(hits.normal, i) * all(side), face = load(hits.face_normal, i) * all(side);
    // Duff et al., "Building an orthonormal basis, revisited", 2017.
    const Real sign = CopySign(all(1), n.z), a = all(-1) / (sign + n.z), b = n.x * n.y * a;
    store({all(1) + sign * n.x * n.x * a, sign * b, Neg(sign * n.x)}, result.across, i);
    store({b, sign + n.y * n.y * a, Neg(n.y)}, result.along, i);
    store(n, result.up, i);
    store(face, result.face_normal, i);
    store(load(hits.position, i) + face * all(offset), result.origin, i);
  }
}

void scatter(const Hemispheres& from, const Vectors& directions, float length, RTCRay16& rays) {
  for (int i = 0; i < packet_size; i += lanes) {
    const Real3 local = load(directions, i), face = load(from.face_normal, i);
    const Real3 way =
        load(from.across, i) * local.x + load(from.along, i) * local.y + load(from.up, i) * local.z;
    store(way + face * (Min(dot(way, face), all(0)) * all(-2)), rays.dir_x + i, rays.dir_y + i,
          rays.dir_z + i);
    store(load(from.origin, i), rays.org_x + i, rays.org_y + i, rays.org_z + i);
    store({all(0), all(length), all(0)}, rays.tnear + i, rays.tfar + i, rays.time + i);
  }
}

void mark_kinks(const uint8_t* texels, const uint8_t* covered, size_t count, size_t step,
                int least_kink, uint32_t wrapped, uint8_t* marks) {
  const hn::ScalableTag<uint32_t> words;
  const hn::Repartition<uint8_t, decltype(words)> bytes;
  const hn::RebindToSigned<decltype(bytes)> signed_bytes;
  const hn::Rebind<uint8_t, decltype(words)> flags;
  const auto wraps = Ne(BitCast(bytes, Set(words, wrapped)), Zero(bytes));
  for (size_t i = 0; i < count; i += Lanes(words)) {
    const size_t left = count - i;
    const uint8_t *at = texels + 4 * i, *mask = covered + i;
    const auto a = LoadN(bytes, at - 4 * step, 4 * left), b = LoadN(bytes, at, 4 * left);
    const auto c = LoadN(bytes, at + 4 * step, 4 * left);
    const auto half_wrapped =
        hn::ShiftRight<1>(BitCast(bytes, Abs(BitCast(signed_bytes, a + c - b - b))));
    const auto half_kink = IfThenElse(wraps, half_wrapped, AbsDiff(AverageRound(a, c), b));
    const auto excess = BitCast(words, SaturatedSub(half_kink, Set(bytes, least_kink / 2)));
    const auto all_covered = LoadN(flags, mask - step, left) & LoadN(flags, mask, left) &
                             LoadN(flags, mask + step, left);
    const auto found = TruncateTo(flags, Min(excess, Set(words, 1))) & all_covered;
    StoreN(LoadN(flags, marks + i, left) | found, flags, marks + i, left);
  }
}

}  // namespace moulage::bake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::bake {

HWY_EXPORT(aim);
HWY_EXPORT(normalize_normals);
HWY_EXPORT(to_tangent_space);
HWY_EXPORT(find_hemispheres);
HWY_EXPORT(scatter);
HWY_EXPORT(mark_kinks);

void aim(const Facet& facet, const Samples& samples, Lines& lines) {
  HWY_DYNAMIC_DISPATCH(aim)(facet, samples, lines);
}

void normalize_normals(Hits& hits) { HWY_DYNAMIC_DISPATCH(normalize_normals)(hits); }

void to_tangent_space(const Facet& facet, const Samples& samples, const Vectors& normals,
                      Vectors& result) {
  HWY_DYNAMIC_DISPATCH(to_tangent_space)(facet, samples, normals, result);
}

void find_hemispheres(const Hits& hits, float side, float offset, Hemispheres& result) {
  HWY_DYNAMIC_DISPATCH(find_hemispheres)(hits, side, offset, result);
}

void scatter(const Hemispheres& from, const Vectors& directions, float length, RTCRay16& rays) {
  HWY_DYNAMIC_DISPATCH(scatter)(from, directions, length, rays);
}

void mark_kinks(const uint8_t* texels, const uint8_t* covered, size_t count, size_t step,
                int least_kink, uint32_t wrapped, uint8_t* marks) {
  HWY_DYNAMIC_DISPATCH(mark_kinks)(texels, covered, count, step, least_kink, wrapped, marks);
}

}  // namespace moulage::bake
#endif
