#pragma once

#include "moulage/bake/bake.h"
#include "moulage/bake/ray_mesh.h"

namespace moulage::bake {

/// The low mesh, ready for rays, with the directions in which it looks for the high one.
class LowSurface {
 public:
  /// A place on it, with an equal share of its area.
  struct Probe {
    uint32_t triangle;
    float u, v;
  };

  /// `mesh` must outlive this.
  LowSurface(const LowMesh& mesh, const Space& bake_space, const Context& context);

  const LowMesh& source;
  const Space space;
  const RayMesh rays;
  /// For each corner, the lowest vertex at its position.
  const Buffer<uint32_t> corner_points;

  [[nodiscard]] Facet facet(uint32_t triangle, float reach) const;
  /// Spread evenly, and the same each time.
  [[nodiscard]] std::vector<Probe> probes(size_t count) const;

 private:
  const Attribute &normals_, &tangents_;
  std::vector<Vec3f> point_normals_;
};

}  // namespace moulage::bake
