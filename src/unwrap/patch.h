#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/triangle_corners.h"

namespace moulage::atlas {

enum class EdgeKind : uint8_t {
  Soft,   ///< A seam may run along it
  Hard,   ///< A seam must
  Inner,  ///< None may, since it is inside a polygon
};

/// From a corner to the next of its triangle.
struct HalfEdge {
  uint32_t twin = no_index;  ///< The corner whose edge runs the other way
  float length = 0;
  float cost = 0;  ///< Of a seam here: the length, but less along a crease, which hides it
  EdgeKind kind = EdgeKind::Soft;
};

/// Some of a surface's triangles, and how they join. The whole surface has an area of 1.
struct Patch {
  std::vector<uint32_t> triangles;  ///< Each one's number in the whole surface
  std::vector<HalfEdge> edges;      ///< Three for each
  std::vector<Vec3f> areas;         ///< Each one's area, along its normal

  [[nodiscard]] uint32_t size() const { return triangles.size(); }
  /// Those of its triangles, in that order.
  [[nodiscard]] Patch part(std::span<const uint32_t> chosen) const;
};

/// All of a mesh's surface. Where more than two faces meet at an edge, they join in pairs.
struct WholeSurface {
  Patch patch;
  std::vector<uint32_t> corners;  ///< The mesh's corner at each of the patch's
  /// Each triangle laid flat, with its first corner at the origin and its second on the x axis.
  /// Slivers are widened a little.
  struct Shape {
    float base;
    Vec2f apex;
  };
  std::vector<Shape> shapes;

  /// Triangles that use a point twice are left out.
  WholeSurface(const Mesh& mesh, double seam_angle, const Context& context);
};

/// The patch's triangles, in groups that are connected and have one label each.
[[nodiscard]] std::vector<std::vector<uint32_t>> connected_groups(const Patch& patch,
                                                                  std::span<const uint32_t> labels);

/// Sets of numbers that can be joined. The lowest of a set stands for it.
class Sets {
 public:
  explicit Sets(size_t count);
  uint32_t find(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(uint32_t a, uint32_t b) {
    a = find(a), b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }
  /// Each item's set, counted from 0 in order of first appearance, and then how many there are.
  [[nodiscard]] std::pair<std::vector<uint32_t>, uint32_t> numbered() const;

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace moulage::atlas
