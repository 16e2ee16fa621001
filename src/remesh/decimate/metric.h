#pragma once

#include <array>

#include "moulage/core/context.h"
#include "moulage/remesh/decimate/quadric.h"
#include "moulage/remesh/decimate/wedge_mesh.h"

namespace moulage::decimation {

/// An edge that might collapse, with the one or two triangles that would go.
struct Edge {
  struct Side {
    uint32_t from;  ///< The triangle's corner at the point that goes
    uint32_t to;    ///< And at the point that stays
    [[nodiscard]] uint32_t opposite() const { return from / 3 * 9 + 3 - from - to; }
  };
  uint32_t from = 0, to = 0;  ///< Points
  std::array<Side, 2> sides{};
  uint32_t side_count = 0;
  uint32_t wedge_count = 0;  ///< How many of `sides` bring a pair of wedges of their own
};

/// What moving a point costs: its distance from the faces, borders and seams that it stands for,
/// and how far its values stray (Hoppe, "New quadric metric for simplifying meshes with appearance
/// attributes", 1999).
class Metric {
 public:
  Metric(const WedgeMesh& mesh, const Rings& rings, const Context& context);

  /// For the point that the edge would become, with the best values for each place.
  [[nodiscard]] Quadric joined(const Edge& edge) const {
    return settled(quadrics_[edge.from] + quadrics_[edge.to], edge);
  }
  /// Call it before the mesh changes.
  void join(const Edge& edge);

  [[nodiscard]] double area(uint32_t point) const { return quadrics_[point].area; }
  /// Squared, where the point now is.
  [[nodiscard]] double mean_error(uint32_t point) const {
    return std::max(settled(quadrics_[point], {.to = point})(mesh_.positions[point]), 0.0) /
           (area(point) + 1e-30);
  }
  /// The sum of the area vectors of the surface that a point stands for.
  [[nodiscard]] const Vec3& facing(uint32_t point) const { return facings_[point]; }

 private:
  [[nodiscard]] Quadric settled(Quadric sum, const Edge& edge) const;
  void add_face(uint32_t corner);
  void add_seams(std::span<const uint32_t> ring);

  const WedgeMesh& mesh_;
  std::vector<Quadric> quadrics_;
  std::vector<Vec3> facings_;
  std::vector<uint32_t> first_wedges_, next_wedges_;  ///< A list of each point's wedges
  std::vector<double> wedge_areas_;
  std::vector<Vec4> slopes_;  ///< For each wedge and channel, the sum of area times linear function
};

}  // namespace moulage::decimation
