// Highway includes this once for each target.
#if defined(MOULAGE_PAINT_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_PAINT_SAMPLER_INL_H
#undef MOULAGE_PAINT_SAMPLER_INL_H
#else
#define MOULAGE_PAINT_SAMPLER_INL_H
#endif

#include "moulage/image/tile-inl.h"
#include "moulage/paint/picture.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::paint::HWY_NAMESPACE {

using namespace texels::HWY_NAMESPACE;

/// Reads a picture bilinearly at points of nib space.
class Sampler {
 public:
  HWY_INLINE Sampler(const Picture& picture, Real right, Real down)
      : picture_(picture), stride_(picture.size.x + 2) {
    const auto place = [](Real at, int size, Real& part) HWY_ATTR {
      const Real pixel = Max(at * all(0.5F * size) + all(0.5F * (size + 1)), all(0));
      const auto first = ConvertTo(whole, Min(pixel, all(size)));
      part = Min(pixel - ConvertTo(tag, first), all(1));
      return first;
    };
    index_ = place(down, picture.size.y, below_) * Set(whole, stride_) +
             place(right, picture.size.x, beside_);
    first_ = GetLane(index_);
    const auto offsets = index_ - Set(whole, first_);
    is_near_ = AllTrue(whole, Eq(AndNot(Set(whole, lanes - 1), offsets), Zero(whole)));
    if (is_near_) index_ = offsets;
  }

  HWY_INLINE Real operator()(int plane) const {
    const auto read = [&](const float* values) HWY_ATTR {
      return is_near_ ? TableLookupLanes(LoadU(tag, values + first_), IndicesFromVec(tag, index_))
                      : GatherIndex(tag, values, index_);
    };
    const auto row = [&](const float* values) HWY_ATTR {
      const Real left = read(values);
      return left + (read(values + 1) - left) * beside_;
    };
    const float* values = picture_.plane(plane);
    const Real top = row(values);
    return top + (row(values + stride_) - top) * below_;
  }

 private:
  const Picture& picture_;
  int stride_;
  Real beside_, below_;
  hn::Vec<decltype(whole)> index_;
  int first_;
  /// One load from first_ holds every lane's pixel, as under an upright nib, and index_ counts from
  /// there. That takes a fraction of a gather's time.
  bool is_near_;
};

}  // namespace moulage::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
