#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/triangle_corners.h"

namespace moulage::decimation {

/// Triangles as decimation sees them. A *wedge* is the corners at one point that have the same
/// attributes and material, so a point on a seam has two.
struct WedgeMesh {
  std::vector<Vec3f> positions;   ///< Of each point; the whole mesh is about one unit across
  std::vector<uint8_t> locked;    ///< 1 for each point that must stay where it is
  std::vector<uint32_t> points;   ///< Of each wedge
  std::vector<uint32_t> origins;  ///< Each wedge's number in the mesh that this is a part of
  size_t channels = 0;
  std::vector<float> values;      ///< `channels` for each wedge, scaled to count as lengths
  std::vector<uint32_t> corners;  ///< Three wedges for each triangle

  [[nodiscard]] size_t triangle_count() const { return corners.size() / 3; }
  [[nodiscard]] uint32_t point_at(size_t corner) const { return points[corners[corner]]; }
  [[nodiscard]] Vec3 position_at(size_t corner) const { return positions[point_at(corner)]; }
  /// Twice the triangle's area, along its normal.
  [[nodiscard]] Vec3 area_vector(size_t triangle) const {
    const Vec3 first = position_at(3 * triangle);
    return cross(position_at(3 * triangle + 1) - first, position_at(3 * triangle + 2) - first);
  }

  /// A mesh of those triangles, with only the wedges and points that they use.
  [[nodiscard]] WedgeMesh part(std::span<const uint32_t> wedges) const;
};

/// From 0 for a sliver to 1 for an equilateral triangle, given two sides from one corner.
[[nodiscard]] inline double quality(const Vec3& a, const Vec3& b, double doubled_area) {
  const double squares = dot(a, a) + dot(b, b) + length_squared(a - b);
  return squares > 0 ? 2 * std::numbers::sqrt3 * doubled_area / squares : 0;
}

/// The corners at each point, as they were when it was made.
class Rings {
 public:
  Rings() = default;
  explicit Rings(const WedgeMesh& mesh);

  std::span<const uint32_t> operator[](uint32_t point) const {
    return {corners_.data() + starts_[point], corners_.data() + starts_[point + 1]};
  }

 private:
  std::vector<uint32_t> starts_, corners_;
};

/// How the triangles at a point hang together.
struct Fan {
  bool manifold = true;  ///< They are one fan, and all face the same way
  bool open = false;
  int seams = 0;  ///< Edges across which its own wedge changes

  Fan(const WedgeMesh& mesh, std::span<const uint32_t> ring);
};

}  // namespace moulage::decimation
