// One vertex, and one sum, in vectors of four floats. Included once for each SIMD target.
#if defined(MOULAGE_MIKK_VERTEX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_MIKK_VERTEX_INL_H
#undef MOULAGE_MIKK_VERTEX_INL_H
#else
#define MOULAGE_MIKK_VERTEX_INL_H
#endif

#include <hwy/highway.h>

#include "moulage/tangents/tangents.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Four = hn::Vec128<float>;
inline constexpr hn::Full128<float> d4;

/// A vertex's eight numbers, in the order that takes the fewest loads.
struct PackedVertex {
  Four low;   ///< Position x and y, then u and v
  Four high;  ///< Normal x, y and z, then position z
};

/// Reads no byte beyond the vertex's own, since the caller's arrays may end there.
HWY_INLINE PackedVertex load_vertex(const TangentInput& input, uint32_t vertex) {
  const hn::Full64<float> d2;
  const float* position = input.positions[vertex];
  const float* normal = input.normals[vertex];
  const Four normal_xy = hn::ResizeBitCast(d4, hn::LoadU(d2, normal));
  return {hn::Combine(d4, hn::LoadU(d2, input.uvs[vertex]), hn::LoadU(d2, position)),
          hn::InsertLane(hn::InsertLane(normal_xy, 2, normal[2]), 3, position[2])};
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
