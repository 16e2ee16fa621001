#pragma once

#include <embree4/rtcore.h>

#include <memory>
#include <optional>
#include <vector>

#include "moulage/bake/packet.h"
#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage::bake {

/// Where a bake works: about the low mesh's centre, in units of its diagonal. So 32-bit numbers
/// serve at any place and scale, and tolerances are constants.
struct Space {
  Vec3 origin{0};
  double unit = 1;

  Vec3f operator()(const Vec3& point) const { return (point - origin) / unit; }
};

/// How far a ray must start from a surface to be sure of missing it.
inline constexpr float ray_offset = 4e-6F;

/// Which rays of a packet to trace: −1 for yes and 0 for no.
using Active = PerSample<int>;

/// A tree by Morton codes builds several times faster than one by surface areas, and costs only
/// the rays that scatter.
enum class Tree { QuickToBuild, QuickToTrace };

/// Triangles in one of Embree's trees. Threads may query it at once. For a fifth more speed it is
/// not watertight: one ray in millions slips between two triangles.
class RayMesh {
 public:
  struct Point {
    uint32_t triangle = no_index;
    float u = 0, v = 0;  ///< The weights of its second and third corners
    float distance = 0;  ///< From the origin of the query; along a line, it may be negative
  };

  /// `parts` is as in HighMesh, and must outlive this.
  RayMesh(const Mesh& triangles, std::span<const uint32_t> parts, const Space& space, Tree tree,
          const Context& context);

  [[nodiscard]] size_t triangle_count() const { return corners_.size() / 3; }
  [[nodiscard]] Facet::Corners corners(uint32_t triangle) const {
    const uint32_t* at = &corners_[size_t{3} * triangle];
    return {positions_[at[0]], positions_[at[1]], positions_[at[2]]};
  }
  /// Along the triangle's normal, of any length.
  [[nodiscard]] Vec3f area_vector(uint32_t triangle) const {
    const auto [a, b, c] = corners(triangle);
    return cross(b - a, c - a);
  }
  [[nodiscard]] uint32_t part_of(uint32_t triangle) const {
    return parts_.empty() ? no_index : parts_[triangle];
  }
  [[nodiscard]] bool matches(uint32_t triangle, uint32_t part) const {
    return part == no_index || part_of(triangle) == no_index || part_of(triangle) == part;
  }

  /// Finds each ray's first hit, from either side. A miss has a geomID of no_index.
  void intersect(const Active& active, RTCRayHit16& rays, bool are_parallel) const;
  /// Makes tfar negative for each ray that hits anything.
  void occlude(const Active& active, RTCRay16& rays) const;
  /// Each place where origin + t·direction crosses a matching triangle, for t from `high` down to
  /// `low`, in that order.
  void find_crossings(const Vec3f& origin, const Vec3f& direction, float low, float high,
                      uint32_t part, std::vector<Point>& crossings) const;
  /// The nearest point within `radius` on a matching triangle that does not face away from
  /// `facing`.
  [[nodiscard]] std::optional<Point> nearest(const Vec3f& point, float radius, uint32_t part,
                                             const Vec3f& facing = Vec3f(0)) const;

 private:
  std::vector<Vec3f> positions_;
  Buffer<uint32_t> shared_corners_;
  std::span<const uint32_t> corners_, parts_;
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{nullptr, rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{nullptr, rtcReleaseScene};
};

}  // namespace moulage::bake
