#include "moulage/render/gpu_material.h"

#include "moulage/core/error.h"
#include "moulage/render/gpu_mesh.h"

namespace moulage::render {
namespace {

/// KHR_texture_transform: scale, then turn anticlockwise as the image is seen, then offset.
Mat3 uv_transform(const Texture& texture) {
  const double sine = std::sin(texture.rotation);
  const double cosine = std::cos(texture.rotation);
  return {Vec3(cosine, -sine, 0) * texture.scale.x, Vec3(sine, cosine, 0) * texture.scale.y,
          Vec3(texture.offset, 1)};
}

}  // namespace

GpuMaterial::GpuMaterial(Material material, Textures& textures, const PaintTextures& paint,
                         const std::string& vertex_macros)
    : values(std::move(material)),
      macros(vertex_macros),
      alpha_macros(vertex_macros),
      paint_(paint) {
  const auto add = [&](const Texture& texture, Texels texels, const char* macro,
                       const char* sampler_name, const char* transform_name) {
    if (!texture) return;
    macros += text("#define {} v_uv{}\n", macro, texture.uv_set < max_uv_sets ? texture.uv_set : 0);
    maps_.push_back(
        {sampler_name, transform_name, textures.request(texture, texels), uv_transform(texture)});
  };
  const bool opaque = values.alpha_mode == AlphaMode::Opaque;
  if (!opaque) {
    macros +=
        values.alpha_mode == AlphaMode::Mask ? "#define ALPHA_MASK\n" : "#define ALPHA_BLEND\n";
  }
  add(values.color_texture, opaque ? Texels::Color : Texels::ColorWithAlpha, "COLOR_UV",
      "u_color_map", "u_color_transform");
  if (paint != PaintTextures()) paint_sampler_ = textures.sampler(values.color_texture);
  if (paint[0] != 0) macros += "#define PAINT\n";
  if (!opaque) alpha_macros = macros;
  for (size_t i = 1; i < paint.size(); ++i) {
    if (paint[i] != 0) macros += text("#define PAINTED_{}\n", channel_names[i]);
  }
  if (values.unlit) {
    macros += "#define UNLIT\n";
    return;
  }
  add(values.metallic_roughness_texture, Texels::Data, "FINISH_UV", "u_finish_map",
      "u_finish_transform");
  add(values.normal_texture, Texels::Data, "NORMAL_UV", "u_normal_map", "u_normal_transform");
  add(values.occlusion_texture, Texels::Data, "OCCLUSION_UV", "u_occlusion_map",
      "u_occlusion_transform");
  add(values.emissive_texture, Texels::Color, "EMISSIVE_UV", "u_emissive_map",
      "u_emissive_transform");
}

void GpuMaterial::bind(Program& program) const {
  program.set("u_color", values.color);
  program.set("u_alpha_cutoff", values.alpha_cutoff);
  program.set("u_metallic", values.metallic);
  program.set("u_roughness", values.roughness);
  program.set("u_emissive", values.emissive);
  program.set("u_normal_scale", values.normal_scale);
  program.set("u_occlusion_strength", values.occlusion_strength);
  constexpr const char* names[] = {"u_paint", "u_painted_roughness", "u_painted_metallic",
                                   "u_painted_height"};
  for (size_t i = 0; i < paint_.size(); ++i) {
    if (paint_[i] != 0) program.bind(names[i], paint_[i], paint_sampler_);
  }
  for (const Map& map : maps_) {
    program.bind(map.sampler_name, map.texture.texture, map.texture.sampler);
    program.set(map.transform_name, map.transform);
  }
}

}  // namespace moulage::render
