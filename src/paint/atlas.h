#pragma once

#include <memory>
#include <vector>

#include "moulage/mesh/uv_layout.h"
#include "moulage/paint/medium.h"
#include "moulage/paint/paint_stroke.h"

namespace moulage::paint {

/// A mesh as it lies both in the world and in an image. It makes dabs that are round in the world,
/// whatever the UVs do, and is worth keeping from one stroke to the next. It is for one thread.
///
/// A dab spreads from the triangle under it, over the edges that it reaches, so it crosses UV seams
/// but never a gap. It stops where the surface turns away, so the back of a slab and the far side
/// of a fold stay clean.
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
  [[nodiscard]] double texel_at(const Place& place) { return facet(place.triangle).texel; }

  /// They last until the next call. Throws an Error if the UVs there repeat the image many times.
  [[nodiscard]] std::span<const Patch> patches(const Dab& dab, const Place& place,
                                               const Facing& facing);

  [[nodiscard]] const Mesh& triangles() const { return triangles_; }
  /// Pairs of texels, by their place row by row, that face each other across a seam.
  [[nodiscard]] std::vector<std::pair<uint32_t, uint32_t>> seam_texels() const;

 private:
  /// All that a dab needs of a triangle. It is worked out when a brush first comes near.
  struct Facet {
    std::array<Vec3, 3> corners;
    Vec3 normal{0};
    std::array<Vec3, 2>
        to_weights{};  ///< From the first corner, to the others' barycentric weights
    Vec3 per_squared_edge{0};
    std::array<uint32_t, 3> neighbours{};  ///< Across the edge from each corner to the next
    uint32_t last_dab = 0;
    bool is_hidden = false;

    double texel = 0;  ///< 0 if it has no texels
    UvTriangle uvs;    ///< Moved to the first repeat of the image that it lies in
    glm::ivec2 repeats{1};
    Vec3 across{0}, down{0};  ///< The steps in the world for one texel
    Vec2 texels_per_length{0};
    Vec2 low{0}, high{0};
    std::array<Vec3, 3> edges{};

    [[nodiscard]] Vec3 nearest_on_edge(int k, const Vec3& point) const;
  };

  Facet& facet(uint32_t triangle) {
    return facets_[triangle] ? *facets_[triangle] : make_facet(triangle);
  }
  Facet& make_facet(uint32_t triangle);
  [[nodiscard]] std::span<const uint32_t> ring(uint32_t corner) const;
  /// The next triangle around the edge that starts at a corner, or no_index.
  [[nodiscard]] uint32_t neighbour(uint32_t corner) const;
  void add_patches(const Facet& facet, const Dab& dab, const Vec3& center);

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
  uint32_t dab_count_ = 0;
  std::vector<std::pair<uint32_t, const Facet*>> queue_;
  std::vector<Patch> patches_;
};

/// Paints a mesh's dabs into its image. Both arguments must outlive it.
class TextureMedium final : public Medium {
 public:
  TextureMedium(Atlas& atlas, PaintStroke& stroke) : atlas_(atlas), stroke_(stroke) {}

  Place place_of(const SurfaceHit& hit) override { return atlas_.place_of(hit); }
  std::optional<Place> walk(const Place& from, const Vec3& point) override {
    return atlas_.walk(from, point);
  }
  double texel_at(const Place& place) override { return atlas_.texel_at(place); }
  void add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) override {
    stroke_.add(dab, atlas_.patches(dab, place, facing), strand);
  }

 private:
  Atlas& atlas_;
  PaintStroke& stroke_;
};

}  // namespace moulage::paint
