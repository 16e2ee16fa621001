#pragma once

#include <array>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/ops/value.h"

namespace moulage::ops {

/// One cloth's mesh in the world, and what it was before any remeshing.
struct ClothMesh {
  const Mesh& mesh;
  const Buffer<Vec3>& original;

  /// The vertices that a number, a list of them or a region names. A number is one of the original
  /// vertices. Throws an Error, which calls one a `what`, if there is none such.
  [[nodiscard]] std::vector<uint32_t> select(const Value& given, const char* what) const;
  /// The same as a run along the mesh's border, unless they were listed.
  [[nodiscard]] std::vector<uint32_t> seam(const Value& given, const Context& context) const;
};

/// Pairs of places in two runs of points, by their share of the way along. Each point of the
/// shorter run gets one. Unless they are `listed`, the second is turned whichever way lies closest.
[[nodiscard]] std::vector<std::array<size_t, 2>> match_seams(std::span<const Vec3> first,
                                                             std::span<const Vec3> second,
                                                             bool listed);

}  // namespace moulage::ops
