#pragma once

#include <array>
#include <span>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/scene/material.h"

namespace moulage::ops {

/// An attribute inside a triangle. A fourth number that it lacks is 1.
[[nodiscard]] inline Vec4 value_at(const Mesh& triangles, const Attribute& values,
                                   uint32_t triangle, const Vec3& weights) {
  Vec4 sum(0, 0, 0, values.width < 4);
  for (int k = 0; k < 3; ++k) {
    const float* row = triangles.at_corner(values, size_t{3} * triangle + k);
    for (int i = 0; i < 4 && i < values.width; ++i) sum[i] += weights[k] * row[i];
  }
  return sum;
}

/// The colours that one of its materials' textures gives a mesh's surface, so that they can outlive
/// its UVs.
class TextureColors {
 public:
  /// The mesh must be of triangles. It and the materials must outlive this.
  TextureColors(const Mesh& triangles, std::span<const Material> materials,
                Texture Material::* which = &Material::color_texture);

  /// Whether any material has such a texture that the mesh has UVs for.
  explicit operator bool() const { return any_; }
  /// Filtered as a viewer would, and in linear light; white where there is no texture.
  [[nodiscard]] Vec4 with_alpha(uint32_t triangle, const Vec3& weights) const;
  /// The same, but opaque.
  Vec4 operator()(uint32_t triangle, const Vec3& weights) const {
    return {Vec3(with_alpha(triangle, weights)), 1};
  }

 private:
  struct Slot {
    const Attribute* uvs = nullptr;
    Bitmap pixels;
    Vec2 turn{0};  ///< The cosine and sine of its rotation
  };

  const Mesh& mesh_;
  std::span<const Material> materials_;
  Texture Material::* which_;
  std::vector<Slot> slots_;
  std::array<double, 256> from_byte_{};
  bool any_ = false;
};

/// The material for a mesh without UVs. Factors that only scaled a texture go back to their
/// defaults, since alone they would make it all metal, or all aglow.
[[nodiscard]] Material without_textures(Material material);

/// For a mesh that gets new UVs: if any of the material's glTF extensions has a texture, they all
/// go, with a warning.
void drop_textured_extensions(Material& material, const Context& context);

}  // namespace moulage::ops
