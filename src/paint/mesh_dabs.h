#pragma once

#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/paint/dab.h"

namespace moulage::paint {

/// Makes dabs that are round in the world, whatever the mesh's UVs do.
///
/// A dab spreads from the face under it, over triangles that are joined in space, so it crosses UV
/// seams but never a gap. It stops where the surface turns to face the other way, so the back of a
/// slab and the far side of a fold stay clean.
class MeshDabs {
 public:
  /// For an image of that size, laid out by the mesh's first UV set. Throws an Error if the mesh
  /// has no UVs.
  MeshDabs(const Mesh& mesh, const Mat4& world_from_object, glm::ivec2 image_size,
           const Context& context);

  /// The dab at a point of one of the mesh's faces. Its radius is in world units. Throws an Error
  /// if the UVs there repeat the image many times.
  [[nodiscard]] Dab dab(const Brush& brush, uint32_t face, const Vec3& point_in_world,
                        double pressure = 1);

  /// Whether the vertex at one of the mesh's corners lies on an open border.
  [[nodiscard]] bool is_on_border(uint32_t corner) const;

 private:
  struct Triangle;
  [[nodiscard]] Triangle triangle(uint32_t index) const;
  void add_patches(const Triangle& triangle, const Vec3& point, Dab& dab) const;

  Mesh polygons_;
  Mesh triangles_;
  Attribute uvs_;
  Mat4 world_from_object_;
  Vec2 image_size_;
  std::vector<uint32_t> welded_;       ///< For each vertex, the first at its position
  std::vector<uint32_t> ring_starts_;  ///< Where each of those vertices' triangles start in rings_
  std::vector<uint32_t> rings_;
  std::vector<uint32_t> last_visit_;  ///< The number of the last dab that reached each triangle
  uint32_t dab_count_ = 0;
};

}  // namespace moulage::paint
