#pragma once

#include <string_view>

#include "moulage/scene/material.h"

/// Where a Material's members are in glTF, for reading and writing alike.
namespace moulage::gltf {

struct TextureField {
  std::string_view path;
  Texture Material::* member;
};

inline constexpr TextureField texture_fields[] = {
    {"pbrMetallicRoughness/baseColorTexture", &Material::color_texture},
    {"pbrMetallicRoughness/metallicRoughnessTexture", &Material::metallic_roughness_texture},
    {"normalTexture", &Material::normal_texture},
    {"occlusionTexture", &Material::occlusion_texture},
    {"emissiveTexture", &Material::emissive_texture},
};

inline constexpr std::string_view color_path = "pbrMetallicRoughness/baseColorFactor";
inline constexpr std::string_view metallic_path = "pbrMetallicRoughness/metallicFactor";
inline constexpr std::string_view roughness_path = "pbrMetallicRoughness/roughnessFactor";
inline constexpr std::string_view emissive_strength_path =
    "extensions/KHR_materials_emissive_strength/emissiveStrength";
inline constexpr std::string_view unlit_path = "extensions/KHR_materials_unlit";
inline constexpr std::string_view glossiness_path =
    "extensions/KHR_materials_pbrSpecularGlossiness";
inline constexpr std::string_view uv_transform_path = "extensions/KHR_texture_transform";

/// In the order of AlphaMode and of Wrap.
inline constexpr std::string_view alpha_mode_names[] = {"OPAQUE", "MASK", "BLEND"};
inline constexpr size_t wrap_codes[] = {10497, 33071, 33648};
inline constexpr size_t nearest_filter = 9728;

}  // namespace moulage::gltf
