#pragma once

#include <optional>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

struct UnwrapSettings {
  int size = 2048;  ///< Texels along a side of the square texture
  /// Empty texels around each chart, so twice as many between two. By default one for each 1024 of
  /// `size`, and at least one.
  std::optional<int> gutter;
  /// Charts end at edges that bend by more degrees than this. They always end where stored normals
  /// are split, as a baked normal map needs.
  double seam_angle = 180;
};

struct Unwrapped {
  /// The same vertices and faces in the same order, with TEXCOORD_0 on its corners, inside the unit
  /// square. Stored tangents are dropped.
  Mesh mesh;
  size_t charts = 0;
  double coverage = 0;  ///< The share of the texture that faces cover, 0…1
  double stretch = 1;   ///< Sander's L2 metric over the whole atlas; 1 is none
  int gutter = 0;       ///< Texels around each chart
};

/// Cuts the surface into charts, flattens them at one scale, and packs them into a square. No face
/// is mirrored or overlaps another. The mesh may be of polygons, of any genus, open, non-manifold
/// or in many parts; vertices that coincide count as one.
///
/// Throws an Error if the mesh has no area, or if its charts cannot fit with that gutter.
[[nodiscard]] Unwrapped unwrap(const Mesh& mesh, const UnwrapSettings& settings,
                               const Context& context);

}  // namespace moulage
