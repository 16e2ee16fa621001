#include "moulage/ops/texture_colors.h"

#include <algorithm>

#include "moulage/core/color.h"
#include "moulage/core/portable_math.h"
#include "moulage/formats/image_file.h"

namespace moulage::ops {
namespace {

int texel(double coordinate, int size, Wrap wrap) {
  if (!std::isfinite(coordinate)) return 0;
  if (wrap == Wrap::Repeat) coordinate -= std::floor(coordinate);
  if (wrap == Wrap::Mirror) coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  return static_cast<int>(std::clamp(coordinate * size, 0.0, size - 1.0));
}

}  // namespace

TextureColors::TextureColors(const Mesh& triangles, std::span<const Material> materials)
    : mesh_(triangles), materials_(materials), slots_(materials.size()) {
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    const Texture& texture = materials[slot].color_texture;
    const Attribute* uvs = triangles.find(attribute::uv_set(texture.uv_set));
    if (!texture || !uvs) continue;
    slots_[slot] = {uvs, decode_image(*texture.image)};
    any_ = true;
  }
}

Vec4 TextureColors::operator()(uint32_t triangle, const Vec3& weights) const {
  const auto& [uvs, pixels] = slots_[mesh_.material_of(triangle)];
  if (!uvs) return Vec4(1);
  const Texture& texture = materials_[mesh_.material_of(triangle)].color_texture;
  Vec2 uv(0);
  for (int k = 0; k < 3; ++k) {
    const float* corner = mesh_.at_corner(*uvs, size_t{3} * triangle + k);
    uv += weights[k] * Vec2(corner[0], corner[1]) * texture.scale;
  }
  const auto [sine, cosine] = portable::sin_cos(texture.rotation);
  uv = texture.offset + Vec2(cosine * uv.x + sine * uv.y, cosine * uv.y - sine * uv.x);
  const uint8_t* rgb = pixels.pixel(texel(uv.x, pixels.width, texture.wrap_u),
                                    texel(uv.y, pixels.height, texture.wrap_v));
  return Color{rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0}.linear();
}

Material without_textures(Material material) {
  const Material plain;
  if (material.color_texture && material.color.a == 1) material.alpha_mode = plain.alpha_mode;
  if (material.emissive_texture) material.emissive = plain.emissive;
  if (material.metallic_roughness_texture) {
    material.metallic = plain.metallic;
    material.roughness = plain.roughness;
  }
  for (Texture* texture :
       {&material.color_texture, &material.metallic_roughness_texture, &material.normal_texture,
        &material.occlusion_texture, &material.emissive_texture}) {
    *texture = {};
  }
  material.origin = {};  // Its file's extensions may have textures too.
  return material;
}

}  // namespace moulage::ops
