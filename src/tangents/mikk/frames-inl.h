// The tangent frames of as many triangles as a vector has lanes. Included once for each SIMD
// target. The order of every operation is the reference's, and must stay so.
#if defined(MOULAGE_MIKK_FRAMES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_MIKK_FRAMES_INL_H
#undef MOULAGE_MIKK_FRAMES_INL_H
#else
#define MOULAGE_MIKK_FRAMES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cfloat>

#include "moulage/core/triple-inl.h"
#include "moulage/tangents/mikk/shares.h"
#include "moulage/tangents/mikk/vertex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {

using FloatTag = hn::ScalableTag<float>;
inline constexpr FloatTag d;
inline constexpr hn::RebindToUnsigned<FloatTag> du;
inline constexpr uint32_t lanes = hn::MaxLanes(d);
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<hn::RebindToUnsigned<FloatTag>>;
using Mask = hn::Mask<FloatTag>;
using Vectors = moulage::HWY_NAMESPACE::Triple<Floats>;
using Rows = moulage::HWY_NAMESPACE::Square<Floats>;

HWY_INLINE Mask equal(const Vectors& a, const Vectors& b) {
  return hn::And(hn::And(a.x == b.x, a.y == b.y), a.z == b.z);
}
HWY_INLINE Mask significant(Floats value) { return hn::Abs(value) > hn::Set(d, FLT_MIN); }

/// v in the plane of the normal, at unit length; zero stays zero. Adds to `doubtful` the lanes
/// where v is so short that the result may not be a unit vector.
HWY_INLINE Vectors projected(const Vectors& v, const Vectors& normal, Mask& doubtful) {
  const Vectors flat = v - dot(normal, v) * normal;
  const Floats square = dot(flat, flat);
  Floats scale = hn::Set(d, 1.0f) / hn::Sqrt(square);
  const Mask tiny = square < hn::Set(d, 1e-30f);
  if (HWY_UNLIKELY(!hn::AllFalse(d, tiny))) {
    const Mask nonzero =
        hn::Or(hn::Or(significant(flat.x), significant(flat.y)), significant(flat.z));
    scale = hn::IfThenElse(nonzero, scale, hn::Set(d, 1.0f));
    doubtful = hn::Or(doubtful, tiny);
  }
  return scale * flat;
}

/// Fills the blocks of `low` and `high` with one corner each of triangles 0, 4, 8…
template <class Tag>
HWY_INLINE void load_blocks(Tag tag, const TangentInput& input, const uint32_t* vertices,
                            hn::Vec<Tag>& low, hn::Vec<Tag>& high) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    const PackedVertex vertex = load_vertex(input, *vertices);
    low = vertex.low;
    high = vertex.high;
  } else {
    const hn::Half<Tag> half;
    hn::Vec<hn::Half<Tag>> low0, high0, low1, high1;
    load_blocks(half, input, vertices, low0, high0);
    load_blocks(half, input, vertices + 3 * hn::MaxLanes(half), low1, high1);
    low = hn::Combine(tag, low1, low0);
    high = hn::Combine(tag, high1, high0);
  }
}

struct Corners {
  Vectors position, normal;
  Floats u, v;
};

/// One corner of each of a run of triangles: vertices[0], vertices[3], vertices[6]…
HWY_INLINE Corners load_corners(const TangentInput& input, const uint32_t* vertices) {
  Rows low, high;
  load_blocks(d, input, vertices, low.row[0], high.row[0]);
  load_blocks(d, input, vertices + 3, low.row[1], high.row[1]);
  load_blocks(d, input, vertices + 6, low.row[2], high.row[2]);
  load_blocks(d, input, vertices + 9, low.row[3], high.row[3]);
  low = transposed(low);
  high = transposed(high);
  return {{low.row[0], low.row[1], high.row[3]},
          {high.row[0], high.row[1], high.row[2]},
          low.row[2],
          low.row[3]};
}

HWY_INLINE Words words_if(Mask mask, uint32_t value) {
  return hn::IfThenElseZero(hn::RebindMask(du, mask), hn::Set(du, value));
}

struct Frames {
  Vectors tangent, bitangent;  ///< Meaningless for wildcards
  Words flags;                 ///< One of positive, negative, wildcard and set_aside
};

HWY_INLINE Frames triangle_frames(const Corners& a, const Corners& b, const Corners& c) {
  const Vectors d1 = b.position - a.position, d2 = c.position - a.position;
  const Floats u1 = b.u - a.u, v1 = b.v - a.v, u2 = c.u - a.u, v2 = c.v - a.v;
  const Floats signed_area = u1 * v2 - v1 * u2, area = hn::Abs(signed_area);
  const Vectors tangent = v2 * d1 - v1 * d2, bitangent = u1 * d2 - u2 * d1;
  const Floats tangent_length = hn::Sqrt(dot(tangent, tangent));
  const Floats bitangent_length = hn::Sqrt(dot(bitangent, bitangent));

  const Floats least = hn::Set(d, FLT_MIN);
  const Mask signed_face = hn::And(
      area > least, hn::And(tangent_length / area > least, bitangent_length / area > least));
  const Mask collapsed =
      hn::Or(hn::Or(equal(a.position, b.position), equal(a.position, c.position)),
             equal(b.position, c.position));
  Words flags =
      hn::Set(du, flag::positive) + words_if(signed_area < least, flag::negative - flag::positive);
  flags = hn::IfThenElse(hn::RebindMask(du, signed_face), flags, hn::Set(du, flag::wildcard));
  flags = hn::IfThenElse(hn::RebindMask(du, collapsed), hn::Set(du, flag::set_aside), flags);

  const Floats sign = hn::CopySignToAbs(hn::Set(d, 1.0f), signed_area);
  return {(sign / tangent_length) * tangent, (sign / bitangent_length) * bitangent, flags};
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
