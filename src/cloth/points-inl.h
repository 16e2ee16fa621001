// A SIMD vector's worth of points, for the cloth kernels. Included once for each Highway target.

#if defined(MOULAGE_CLOTH_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_CLOTH_POINTS_INL_H
#undef MOULAGE_CLOTH_POINTS_INL_H
#else
#define MOULAGE_CLOTH_POINTS_INL_H
#endif

#include "moulage/cloth/points.h"
#include "moulage/mesh/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

using namespace moulage::HWY_NAMESPACE;  // Real3 and its arithmetic

static_assert(block_size % lanes == 0);
inline constexpr Tag tag;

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

HWY_INLINE Truth is_positive(const double* values) {
  return hn::Gt(hn::LoadU(tag, values), all(0.0));
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
