#include "moulage/formats/gltf/read_material.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/material_fields.h"

namespace moulage::gltf {
namespace {

/// The enumerator whose spelling in glTF is `value`.
template <class Enum, class Spellings, class Value>
Enum enumerator(const Spellings& spellings, const Value& value, std::string_view what) {
  const auto found = std::ranges::find(spellings, value);
  if (found == std::end(spellings)) fail("{} is not a known {}", value, what);
  return static_cast<Enum>(found - std::begin(spellings));
}

std::shared_ptr<const Image> read_image(const Document& document, size_t index) {
  const Chunk bytes = document.image_bytes(index);
  if (bytes.empty()) return nullptr;
  const Json& entry = document[List::Images][index];
  std::string name = words(entry, "name");
  return std::make_shared<const Image>(
      name.empty() ? text("image {}", index) : name,
      std::vector<unsigned char>(bytes.span().begin(), bytes.span().end()));
}

Texture read_texture(const ImportedFile& file, const Json& use, const Context& context) {
  if (use.is_null()) return {};
  const Document& document = file.document;
  const Json& entry = document[List::Textures][whole(use, "index")];
  const size_t image =
      whole(entry, "source", whole(entry, "extensions/EXT_texture_webp/source", no_entry));
  Texture texture;
  if (image != no_entry) {
    texture.image = file.images[image];
  } else if (has(entry, "extensions")) {
    context.warn(text("{}: {} is kept but not shown, since it is not a PNG, JPEG or WebP",
                      file.name, place_of(List::Textures, whole(use, "index"))));
  }
  texture.uv_set = uv_set_of(use);
  const Json& transform = field(use, uv_transform_path);
  texture.offset = numbers(transform, "offset", texture.offset);
  texture.rotation = number(transform, "rotation", 0);
  texture.scale = numbers(transform, "scale", texture.scale);
  if (has(entry, "sampler")) {
    const Json& sampler = document[List::Samplers][whole(entry, "sampler")];
    texture.wrap_u = enumerator<Wrap>(wrap_codes, whole(sampler, "wrapS", wrap_codes[0]), "wrapS");
    texture.wrap_v = enumerator<Wrap>(wrap_codes, whole(sampler, "wrapT", wrap_codes[0]), "wrapT");
    texture.nearest = whole(sampler, "magFilter", 0) == nearest_filter;
  }
  return texture;
}

Material read_material(const ImportedFile& file, const Json& entry, const Context& context) {
  Material material;
  material.name = words(entry, "name");
  material.color = numbers(entry, color_path, Vec4(1));
  material.metallic = number(entry, metallic_path, 1);
  material.roughness = number(entry, roughness_path, 1);
  material.emissive =
      numbers(entry, "emissiveFactor", Vec3(0)) * number(entry, emissive_strength_path, 1);
  for (const auto& [path, member] : texture_fields) {
    material.*member = read_texture(file, field(entry, path), context);
  }
  material.normal_scale = number(entry, "normalTexture/scale", 1);
  material.occlusion_strength = number(entry, "occlusionTexture/strength", 1);
  material.alpha_mode =
      enumerator<AlphaMode>(alpha_mode_names, words(entry, "alphaMode", "OPAQUE"), "alphaMode");
  material.alpha_cutoff = number(entry, "alphaCutoff", 0.5);
  material.double_sided = flag(entry, "doubleSided");
  material.unlit = has(entry, unlit_path);
  if (const Json& glossy = field(entry, glossiness_path); !glossy.is_null()) {
    material.color = numbers(glossy, "diffuseFactor", Vec4(1));
    material.color_texture = read_texture(file, field(glossy, "diffuseTexture"), context);
    material.metallic_roughness_texture = {};
    material.metallic = 0;
    material.roughness = 1 - number(glossy, "glossinessFactor", 1);
  }
  return material;
}

}  // namespace

void read_materials(ImportedFile& file, const Context& context) {
  const Document& document = file.document;
  Allowance allowance(document);
  for (size_t index = 0; index < document[List::Images].size(); ++index) {
    at_place(place_of(List::Images, index), [&] {
      allowance.claim(document.image_bytes(index).size());
      file.images.push_back(read_image(document, index));
    });
  }
  for (const Json& entry : document[List::Materials]) {
    at_place(place_of(List::Materials, file.materials.size()),
             [&] { file.materials.push_back(read_material(file, entry, context)); });
  }
}

Material stand_in_material(const Json& primitive) {
  Material material;
  if (has(primitive, "attributes/COLOR_0")) material.color = Vec4(1);
  return material;
}

int uv_set_of(const Json& texture_use) {
  const size_t set =
      whole(field(texture_use, uv_transform_path), "texCoord", whole(texture_use, "texCoord", 0));
  if (set > 255) fail("a texture names UV set {}, which is past the limit of 255", set);
  return static_cast<int>(set);
}

std::optional<int> normal_map_uv_set(const Document& document, const Json& primitive) {
  if (!has(primitive, "material")) return {};
  const Json& material = document[List::Materials][whole(primitive, "material")];
  if (has(material, "normalTexture")) return uv_set_of(field(material, "normalTexture"));
  for (const auto& [extension, content] : members(material, "extensions")) {
    if (!content.is_object()) continue;
    for (const auto& [key, use] : members(content, "")) {
      // An anisotropy map's directions are in tangent space too.
      const bool in_tangent_space = key.ends_with("ormalTexture") || key == "anisotropyTexture";
      if (in_tangent_space && use.is_object()) return uv_set_of(use);
    }
  }
  return {};
}

}  // namespace moulage::gltf
