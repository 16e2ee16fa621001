// A SIMD vector's worth of points, for the cloth kernels. Included once for each Highway target.

#if defined(MOULAGE_CLOTH_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_CLOTH_POINTS_INL_H
#undef MOULAGE_CLOTH_POINTS_INL_H
#else
#define MOULAGE_CLOTH_POINTS_INL_H
#endif

#include <hwy/highway.h>

#include "moulage/cloth/points.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, block_size>;
using Real = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr Tag tag;
inline constexpr ptrdiff_t lanes = hn::MaxLanes(tag);

struct Real3 {
  Real x, y, z;
};

HWY_INLINE Real all(double value) { return hn::Set(tag, value); }
HWY_INLINE Real3 all(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }

HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Real3 operator-(const Real3& a, const Real3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Real3 operator*(const Real3& a, Real k) { return {a.x * k, a.y * k, a.z * k}; }
HWY_INLINE Real dot(const Real3& a, const Real3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Real3 choose(Mask mask, const Real3& yes, const Real3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

/// The arrays of a Points, held in registers: the compiler must assume that any vector store
/// changes the pointers inside the original.
template <class Number>
struct Coordinates {
  Number *x, *y, *z;

  HWY_INLINE Real3 operator[](ptrdiff_t i) const {
    return {hn::LoadU(tag, x + i), hn::LoadU(tag, y + i), hn::LoadU(tag, z + i)};
  }
  HWY_INLINE void store(ptrdiff_t i, const Real3& value) const {
    hn::StoreU(value.x, tag, x + i);
    hn::StoreU(value.y, tag, y + i);
    hn::StoreU(value.z, tag, z + i);
  }
};

HWY_INLINE Coordinates<const double> reading(const Points& points) {
  return {points.x.data(), points.y.data(), points.z.data()};
}
HWY_INLINE Coordinates<double> writing(Points& points) {
  return {points.x.data(), points.y.data(), points.z.data()};
}

HWY_INLINE Mask is_positive(const double* values) {
  return hn::Gt(hn::LoadU(tag, values), all(0.0));
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
