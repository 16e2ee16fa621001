#include "moulage/ops/texture_colors.h"

#include <algorithm>
#include <map>

#include "moulage/core/color.h"
#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"
#include "moulage/formats/gltf/extension_textures.h"
#include "moulage/formats/image_file.h"

namespace moulage::ops {
namespace {

/// The texel that a whole number of texels along a side stands for.
int wrapped(double texel, int size, Wrap wrap) {
  if (texel >= 0 && texel < size) return static_cast<int>(texel);
  if (!std::isfinite(texel)) return 0;
  const double period = wrap == Wrap::Mirror ? 2 * size : size;
  if (wrap != Wrap::Clamp) texel -= period * std::floor(texel / period);
  if (wrap == Wrap::Mirror) texel = std::min(texel, period - 1 - texel);
  return static_cast<int>(std::clamp(texel, 0.0, size - 1.0));
}

}  // namespace

TextureColors::TextureColors(const Mesh& triangles, std::span<const Material> materials,
                             Texture Material::* which)
    : mesh_(triangles), materials_(materials), which_(which), slots_(materials.size()) {
  std::map<const Image*, Bitmap> decoded;
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    const Texture& texture = materials[slot].*which;
    const Attribute* uvs = triangles.find(attribute::uv_set(texture.uv_set));
    if (!texture || !uvs) continue;
    Bitmap& pixels = decoded[texture.image.get()];
    if (pixels.width == 0) pixels = decode_image(*texture.image);
    const auto [sine, cosine] = portable::sin_cos(texture.rotation);
    slots_[slot] = {uvs, pixels, {cosine, sine}};
    any_ = true;
  }
  const bool is_srgb = which == &Material::color_texture || which == &Material::emissive_texture;
  for (int byte = 0; byte < 256; ++byte) {
    from_byte_[byte] = is_srgb ? linear_from_srgb(byte / 255.0) : byte / 255.0;
  }
}

Vec4 TextureColors::with_alpha(uint32_t triangle, const Vec3& weights) const {
  const auto& [uvs, pixels, turn] = slots_[mesh_.material_of(triangle)];
  if (!uvs) return Vec4(1);
  const Texture& texture = materials_[mesh_.material_of(triangle)].*which_;
  Vec2 uv(0);
  for (int k = 0; k < 3; ++k) {
    const float* corner = mesh_.at_corner(*uvs, size_t{3} * triangle + k);
    uv += weights[k] * Vec2(corner[0], corner[1]) * texture.scale;
  }
  uv = texture.offset + Vec2(turn.x * uv.x + turn.y * uv.y, turn.x * uv.y - turn.y * uv.x);
  const Vec2 place = uv * Vec2(pixels.width, pixels.height) - 0.5, first = floor(place);
  const Vec2 past = texture.nearest ? round(place - first) : place - first;
  const auto at = [&](int across, int down) {
    const uint8_t* rgba = pixels.pixel(wrapped(first.x + across, pixels.width, texture.wrap_u),
                                       wrapped(first.y + down, pixels.height, texture.wrap_v));
    return Vec4(from_byte_[rgba[0]], from_byte_[rgba[1]], from_byte_[rgba[2]], rgba[3] / 255.0);
  };
  if (!std::isfinite(past.x + past.y)) return at(0, 0);
  return mix(mix(at(0, 0), at(1, 0), past.x), mix(at(0, 1), at(1, 1), past.x), past.y);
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

void drop_textured_extensions(Material& material, const Context& context) {
  if (!gltf::has_extension_textures(material)) return;
  context.warn(text(
      "the material \"{}\" loses its glTF extensions, whose textures cannot follow the new UVs",
      material.name));
  material.origin = {};
}

}  // namespace moulage::ops
