#pragma once

#include "moulage/bake/bake.h"
#include "moulage/bake/frames.h"
#include "moulage/bake/ray_mesh.h"

namespace moulage::bake {

/// The high mesh, ready for rays and shaded.
class HighSurface {
 public:
  /// `mesh` must outlive this.
  HighSurface(const HighMesh& mesh, const Space& space, Tree tree, const Context& context);

  const HighMesh& source;
  const RayMesh rays;

  /// The shading normal, of about unit length.
  [[nodiscard]] Vec3f normal(uint32_t triangle, float u, float v) const {
    const auto at = [&](size_t k) {
      const size_t corner = size_t{3} * triangle + k;
      return vector_at(normals_ + size_t{3} * (rows_ ? rows_[corner] : corner));
    };
    const Vec3f smooth = blend({at(0), at(1), at(2)}, u, v);
    if (!source.bump) return smooth;
    return source.bump(triangle, {1 - u - v, u, v}, unit(smooth));
  }

 private:
  void shade_smooth(const Context& context);
  [[nodiscard]] bool is_coarse_and_creased(const Context& context) const;

  Buffer<float> stored_;
  std::vector<Vec3f> smooth_;
  const float* normals_ = nullptr;  ///< In one of those two
  Buffer<uint32_t> corner_points_;
  const uint32_t* rows_ = nullptr;  ///< Each corner's normal; null if each has its own
};

}  // namespace moulage::bake
