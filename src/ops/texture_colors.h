#pragma once

#include <span>

#include "moulage/mesh/mesh.h"
#include "moulage/scene/material.h"

namespace moulage::ops {

/// The colours that a mesh's textures give its surface, so that they can outlive its UVs as vertex
/// colours.
class TextureColors {
 public:
  /// The mesh must be of triangles. Both arguments must outlive this.
  TextureColors(const Mesh& triangles, std::span<const Material> materials);

  /// Whether any material has a colour texture that the mesh has UVs for.
  explicit operator bool() const { return any_; }
  /// In linear light; white where there is no texture.
  Vec4 operator()(uint32_t triangle, const Vec3& weights) const;

 private:
  struct Slot {
    const Attribute* uvs = nullptr;
    Bitmap pixels;
  };

  const Mesh& mesh_;
  std::span<const Material> materials_;
  std::vector<Slot> slots_;
  bool any_ = false;
};

/// The material for a mesh without UVs. Factors that only scaled a texture go back to their
/// defaults, since alone they would make it all metal, or all aglow.
[[nodiscard]] Material without_textures(Material material);

}  // namespace moulage::ops
