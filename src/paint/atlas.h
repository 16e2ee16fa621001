#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/uv_layout.h"
#include "moulage/paint/medium.h"

namespace moulage::paint {

/// All that a dab needs of a triangle, in the world and in texel space.
struct Facet {
  std::array<Vec3, 3> corners;
  Vec3 normal{0};
  std::array<Vec3, 2> to_weights{};  ///< From the first corner, to the others' barycentric weights
  Vec3 per_squared_edge{0};
  std::array<uint32_t, 3> neighbours{};  ///< Across the edge from each corner to the next
  bool is_hidden = false;

  double texel = 0;  ///< The longer side of one, or 0 if it has none
  UvTriangle uvs;    ///< Moved to the first repeat of the image that it lies in
  glm::ivec2 repeats{1};
  Vec3 across{0}, down{0};          ///< The steps in the world for one texel
  std::array<Vec3, 2> to_texels{};  ///< From the first corner, to texels along x and along y
  Vec2 texels_per_length{0};
  Vec2 low{0}, high{0};  ///< With the margin, as the edges are
  std::array<Vec3, 3> edges{};

  [[nodiscard]] Vec3 nearest_on_edge(int k, const Vec3& point) const {
    const Vec3 along = corners[k == 2 ? 0 : k + 1] - corners[k];
    const double share = dot(point - corners[k], along) * per_squared_edge[k];
    return corners[k] + along * std::min(std::max(share, 0.0), 1.0);
  }
};

/// A mesh as it lies both in the world and in an image. Each triangle is worked out when a brush
/// first comes near, so it is worth keeping from one stroke to the next. It is for one thread.
class Atlas {
 public:
  /// For an image of that size, laid out by the mesh's first UV set. Throws an Error if the mesh
  /// has no UVs.
  Atlas(const Mesh& mesh, const Mat4& world_from_object, glm::ivec2 image_size,
        const Context& context);

  /// Whether it was made from those.
  [[nodiscard]] bool fits(const Mesh& mesh, const Mat4& world_from_object,
                          glm::ivec2 image_size) const;

  // As in Medium. The hit is on a surface with the mesh's faces.
  [[nodiscard]] Place place_of(const SurfaceHit& hit);
  [[nodiscard]] std::optional<Place> walk(const Place& from, const Vec3& point);

  /// It lasts until trim() is called.
  [[nodiscard]] const Facet& facet(uint32_t triangle) {
    return facets_[triangle] ? *facets_[triangle] : make_facet(triangle);
  }
  /// Forgets the facets, if they have come to take much memory.
  void trim();
  /// The triangles that meet at the position of a corner.
  [[nodiscard]] std::span<const uint32_t> ring(uint32_t corner) const;

  [[nodiscard]] const Mesh& triangles() const { return triangles_; }
  /// Pairs of texels, by their place row by row, that face each other across a seam.
  [[nodiscard]] std::vector<std::pair<uint32_t, uint32_t>> seam_texels() const;

 private:
  Facet& make_facet(uint32_t triangle);
  /// The next triangle around the edge that starts at a corner, or no_index.
  [[nodiscard]] uint32_t neighbour(uint32_t corner) const;

  Mesh polygons_;
  Mesh triangles_;
  Attribute uvs_;
  Mat4 world_from_object_;
  Vec2 image_size_;
  std::vector<uint32_t> points_;       ///< For each corner, the first vertex at its position
  std::vector<uint32_t> ring_starts_;  ///< Where each of those vertices' triangles start in rings_
  std::vector<uint32_t> rings_;
  std::vector<Facet*> facets_;
  std::vector<std::vector<Facet>> blocks_;
};

}  // namespace moulage::paint
