#pragma once

#include "moulage/core/context.h"
#include "moulage/remesh/decimate/wedge_mesh.h"

namespace moulage::decimation {

/// A mesh taken apart into wedges, and the way back.
class Source {
 public:
  Source(const Mesh& mesh, const Context& context);

  /// How many of the mesh's units one of the wedge mesh's is.
  [[nodiscard]] double unit() const { return unit_; }
  /// In the wedge mesh's units.
  [[nodiscard]] double area() const { return area_; }

  /// A change from black to white counts as much as moving by `color_length`.
  [[nodiscard]] WedgeMesh wedges(double color_length) const;

  /// The mesh that `after` stands for. `before` is a part of wedges(), and `heirs` says what became
  /// of its wedges. Each takes its values from the nearest point of the triangles that it replaces.
  [[nodiscard]] Mesh rebuilt(const WedgeMesh& before, const WedgeMesh& after,
                             std::span<const uint32_t> heirs, const Context& context) const;

 private:
  void find_wedges(const Context& context);
  void add_values(WedgeMesh& wedges, double color_length) const;
  [[nodiscard]] std::vector<Vec3> mean_normals(const WedgeMesh& before, const WedgeMesh& after,
                                               std::span<const uint32_t> heirs) const;
  [[nodiscard]] uint32_t point_of(uint32_t wedge) const {
    return first_corners_.empty() ? wedge : mesh_.corners[first_corners_[wedge]];
  }

  Mesh mesh_;
  Buffer<uint32_t> corners_;             ///< The wedge of each
  std::vector<uint32_t> first_corners_;  ///< Of each wedge; empty if wedges are vertices
  Vec3 center_{0};
  double unit_ = 1;
  double area_ = 0;
};

}  // namespace moulage::decimation
