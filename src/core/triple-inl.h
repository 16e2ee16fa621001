// Arithmetic on as many 3-vectors as a SIMD vector has lanes. Highway includes this once for each
// target. The order of the operations is MikkTSpace's, and results everywhere rest on it.
#if defined(MOULAGE_CORE_TRIPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_CORE_TRIPLE_INL_H
#undef MOULAGE_CORE_TRIPLE_INL_H
#else
#define MOULAGE_CORE_TRIPLE_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
struct Triple {
  V x, y, z;
};

template <class V>
HWY_INLINE Triple<V> operator+(const Triple<V>& a, const Triple<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class V>
HWY_INLINE Triple<V> operator-(const Triple<V>& a, const Triple<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class V>
HWY_INLINE Triple<V> operator*(const Triple<V>& a, V by) {
  return {a.x * by, a.y * by, a.z * by};
}

template <class V>
HWY_INLINE Triple<V> operator*(V by, const Triple<V>& a) {
  return {by * a.x, by * a.y, by * a.z};
}

template <class V>
HWY_INLINE V dot(const Triple<V>& a, const Triple<V>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class V>
HWY_INLINE Triple<V> cross(const Triple<V>& a, const Triple<V>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Mask, class V>
HWY_INLINE Triple<V> choose(Mask mask, const Triple<V>& yes, const Triple<V>& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

/// Four vectors of floats, seen as a 4 × 4 matrix in each block of 128 bits.
template <class V>
struct Square {
  V row[4];
};

template <class V>
HWY_INLINE Square<V> transposed(const Square<V>& square) {
  constexpr hn::DFromV<V> floats;
  constexpr hn::Repartition<double, decltype(floats)> pairs;
  const auto [a, b, c, d] = square.row;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(floats, a, b));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(floats, a, b));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(floats, c, d));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(floats, c, d));
  return {hn::BitCast(floats, hn::InterleaveLower(pairs, ab_low, cd_low)),
          hn::BitCast(floats, hn::InterleaveUpper(pairs, ab_low, cd_low)),
          hn::BitCast(floats, hn::InterleaveLower(pairs, ab_high, cd_high)),
          hn::BitCast(floats, hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
