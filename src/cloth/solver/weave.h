#pragma once

#include <vector>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/cloth/solver/schedule.h"
#include "moulage/cloth/solver/shell.h"

namespace moulage::cloth {

/// All the pieces as one mesh at rest, with its points in the order of their regions.
struct Weave {
  double cell = 1;  ///< The typical edge, m
  Vec3 origin{0};   ///< The middle of the rest shape, in the world
  double size = 0;  ///< The diagonal of the largest connected part, in cells

  std::vector<uint32_t> point_of_vertex;  ///< no_index for a vertex that no triangle uses
  std::vector<Vec3> rest;                 ///< Of each point, in cells from the origin
  std::vector<uint32_t> piece;            ///< Of each point
  std::vector<uint32_t> part;             ///< Of each point: its connected part, from 0
  size_t parts = 0;
  std::vector<Triangle> triangles;
  std::vector<Vec3> warp;  ///< Of each triangle: a unit vector in its plane, or zero for a sliver
  Adjacency adjacency;
  Regions regions;

  [[nodiscard]] size_t points() const { return rest.size(); }
  /// Rounded up to whole batches.
  [[nodiscard]] size_t padded_points() const { return regions.starts.back(); }
  /// Of twice the triangle's area in length.
  [[nodiscard]] Vec3 normal(size_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return cross(rest[b] - rest[a], rest[c] - rest[a]);
  }
  /// Runs counter-clockwise, opposite corner k.
  [[nodiscard]] Vec3 side(size_t triangle, size_t k) const {
    return rest[triangles[triangle][(k + 2) % 3]] - rest[triangles[triangle][(k + 1) % 3]];
  }
  /// Whether a triangle is too thin to have a plane that can be trusted.
  [[nodiscard]] bool is_sliver(size_t triangle) const;
  /// The point of a vertex. Throws an Error that calls it `what` if there is no such vertex.
  [[nodiscard]] uint32_t point_at(uint32_t vertex, const char* what) const;
};

/// Throws an Error if a piece has no faces, or none with an area.
[[nodiscard]] Weave make_weave(std::span<const Piece> pieces, const Context& context);

/// Gives a warp to each triangle that lacks one: a field that runs straight across the unfolded
/// mesh, turned so that it follows as many edges as it can.
void follow_edges(Weave& weave);

}  // namespace moulage::cloth
