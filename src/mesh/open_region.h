#pragma once

#include <array>
#include <span>
#include <vector>

#include "moulage/mesh/index_map.h"
#include "moulage/mesh/surface.h"

namespace moulage {

/// The part of an all-triangle surface that is being operated on, as points that know their
/// corners. Leaves are read in as they are reached, and written back together, so the cost follows
/// the region and not the mesh.
///
/// Numbers here are the region's own. Corner k of its triangle t is 3t + k.
class OpenRegion {
 public:
  struct Point {
    Vec3 position;
    double mask;
    uint32_t id;  ///< In the surface; no_index once it is removed
    uint32_t first_corner = no_index;
    uint32_t home;  ///< The open leaf that it is in
    bool shown;
  };

  struct Triangle {
    std::array<uint32_t, 3> points;
    std::array<uint32_t, 3> next_corner;  ///< At the same point
    uint32_t face;                        ///< In the surface; no_index once it is removed
  };

  explicit OpenRegion(const Surface& surface) : surface_(surface) {}

  [[nodiscard]] uint32_t point_at(Slot slot);
  /// References last only until more is read or added.
  [[nodiscard]] const Point& point(uint32_t index) const { return points_[index]; }
  [[nodiscard]] const Triangle& triangle(uint32_t index) const { return triangles_[index]; }
  [[nodiscard]] uint32_t point_count() const { return points_.size(); }
  [[nodiscard]] uint32_t triangle_count() const { return triangles_.size(); }

  /// The point at a corner, or that many corners on round its triangle.
  [[nodiscard]] uint32_t point_of(uint32_t corner, uint32_t onward = 0) const {
    return triangles_[corner / 3].points[(corner + onward) % 3];
  }
  [[nodiscard]] static uint32_t turn(uint32_t corner, uint32_t onward) {
    return corner - corner % 3 + (corner + onward) % 3;
  }
  [[nodiscard]] uint32_t surface_corner(uint32_t corner) const {
    return 3 * triangles_[corner / 3].face + corner % 3;
  }

  /// Calls visit(corner) for every corner at a point. It must not edit the region.
  template <class Visit>
  void for_each_corner(uint32_t point, Visit&& visit) {
    read(points_[point].home);
    for (uint32_t corner = points_[point].first_corner; corner != no_index;
         corner = triangles_[corner / 3].next_corner[corner % 3]) {
      visit(corner);
    }
  }

  /// Must precede any change to a triangle, in the region or in the surface.
  void prepare_to_change(uint32_t triangle);
  uint32_t add_point(Point point);
  void remove_point(uint32_t point) { points_[point].id = no_index; }
  uint32_t add_triangle(uint32_t face, const std::array<uint32_t, 3>& points);
  void remove_triangle(uint32_t triangle);
  void move_corner(uint32_t corner, uint32_t point);

  /// Rewrites the leaves that changed, splitting those that overflow. Returns them, and the leaves
  /// around them, whose halos are no longer right.
  std::vector<uint32_t> write_back(Surface& surface, const Context& context);

 private:
  struct OpenLeaf {
    uint32_t index;
    uint32_t first_point;
    uint32_t size;
    bool is_read = false;
    bool changed = false;
    std::vector<uint32_t> added;
  };

  void read(uint32_t open_leaf) {
    if (!leaves_[open_leaf].is_read) read_triangles(open_leaf);
  }
  void read_triangles(uint32_t open_leaf);
  void link(uint32_t corner);
  void unlink(uint32_t corner);
  [[nodiscard]] std::vector<std::vector<uint32_t>> regroup(const OpenLeaf& leaf,
                                                           const Context& context) const;
  [[nodiscard]] Leaf make_leaf(std::span<const uint32_t> points,
                               std::span<const uint32_t> leaf_of_point) const;

  const Surface& surface_;
  std::vector<Point> points_;
  std::vector<Triangle> triangles_;
  std::vector<OpenLeaf> leaves_;
  IndexMap open_leaf_of_;
  IndexMap read_faces_;  ///< Only those that lie in several leaves
  uint32_t latest_leaf_ = 0;
};

}  // namespace moulage
