#pragma once

#include "moulage/unwrap/patch.h"

namespace moulage::atlas {

/// A chart has at most this many triangles, which bounds the time that flattening it takes.
inline constexpr uint32_t most_triangles = 100000;

/// A label for each triangle, for at least `fewest` compact regions that each face about one way
/// (after Garland, Willmott and Heckbert, "Hierarchical face clustering on polygonal surfaces",
/// 2001). Polygons stay whole, and no region has both sides of a hard edge.
[[nodiscard]] std::vector<uint32_t> cluster(const Patch& patch, uint32_t fewest,
                                            const Context& context);

}  // namespace moulage::atlas
