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

/// Two floats, twice over, which is a plain load where half a vector would be a merge.
HWY_INLINE Four load_pair(const float* from) {
  double pair;
  hwy::CopyBytes<sizeof pair>(from, &pair);
  return hn::BitCast(d4, hn::Set(hn::Full128<double>(), pair));
}

/// Reads no byte beyond the vertex's own, since the caller's arrays may end there.
HWY_INLINE PackedVertex load_vertex(const TangentInput& input, uint32_t vertex) {
  const float* position = input.positions[vertex];
  const float* normal = input.normals[vertex];
  return {hn::ConcatLowerLower(d4, load_pair(input.uvs[vertex]), load_pair(position)),
          hn::InsertLane(hn::InsertLane(load_pair(normal), 2, normal[2]), 3, position[2])};
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
