#include "moulage/formats/gltf/write_material.h"

#include <algorithm>
#include <tuple>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/material_fields.h"
#include "moulage/formats/image_file.h"

namespace moulage::gltf {
namespace {

/// Whether glTF takes the image without an extension.
bool is_png_or_jpeg(const Image& image) {
  const std::string_view type = image_mime_type(image.encoded);
  return type == "image/png" || type == "image/jpeg";
}

/// What an empty entry means.
Material gltf_default_material() { return {.color = Vec4(1), .metallic = 1, .roughness = 1}; }

class MaterialWriter {
 public:
  MaterialWriter(MergedFiles& merged, const Context& context)
      : merged_(merged), document_(merged.document), context_(context) {
    for (const ImportedFile* file : merged.files()) {
      for (size_t index = 0; index < file->images.size(); ++index) {
        const Image* image = file->images[index].get();
        if (image && is_png_or_jpeg(*image)) {
          images_[image] = merged.index_of(*file, List::Images, index);
        }
      }
    }
  }

  Version write(const Material& material) {
    const ImportedFile* file = file_of(material.origin);
    Version version{merged_.index_of(List::Materials, material.origin), Json::object()};
    Material before = gltf_default_material();
    if (file) {
      version.entry = document_[List::Materials][version.stored];
      before = file->materials[material.origin.index];
    }
    if (has(version.entry, glossiness_path)) leave_glossiness(version.entry, before, material);
    write_changes(version.entry, before, material);
    return version;
  }

 private:
  /// The old specular-glossiness model would override an edit to the metallic-roughness one.
  void leave_glossiness(Json& entry, Material& before, const Material& after) const {
    const auto surface = [](const Material& m) {
      return std::tie(m.color, m.metallic, m.roughness, m.color_texture,
                      m.metallic_roughness_texture);
    };
    if (surface(before) == surface(after)) return;
    context_.warn(text("the material \"{}\" is now metallic-roughness, without its specular colour",
                       after.name));
    erase_field(entry, glossiness_path);
    erase_field(entry, "pbrMetallicRoughness");
    before.color = Vec4(1);
    before.metallic = before.roughness = 1;
    before.color_texture = {};
  }

  void write_changes(Json& entry, const Material& before, const Material& after) {
    const auto changed = [&](auto member) { return before.*member != after.*member; };
    const auto fraction = [](auto value) { return glm::clamp(value, 0.0, 1.0); };
    if (changed(&Material::name)) set_field(entry, "name", after.name, "");
    if (changed(&Material::color)) {
      set_field(entry, color_path, json_array(fraction(after.color)), json_array(Vec4(1)));
    }
    if (changed(&Material::metallic)) set_field(entry, metallic_path, fraction(after.metallic), 1);
    if (changed(&Material::roughness)) {
      set_field(entry, roughness_path, fraction(after.roughness), 1);
    }
    if (changed(&Material::emissive)) {
      const double strength = std::max({1.0, after.emissive.r, after.emissive.g, after.emissive.b});
      set_field(entry, "emissiveFactor", json_array(fraction(after.emissive / strength)),
                json_array(Vec3(0)));
      set_field(entry, emissive_strength_path, strength, 1);
      if (strength != 1) document_.declare("KHR_materials_emissive_strength");
    }
    for (const auto& [path, member] : texture_fields) {
      if (changed(member)) write_texture_use(entry, path, before.*member, after.*member);
    }
    if (has(entry, "normalTexture") &&
        number(entry, "normalTexture/scale", 1) != after.normal_scale) {
      set_field(entry, "normalTexture/scale", after.normal_scale, 1);
    }
    if (has(entry, "occlusionTexture") &&
        number(entry, "occlusionTexture/strength", 1) != after.occlusion_strength) {
      set_field(entry, "occlusionTexture/strength", fraction(after.occlusion_strength), 1);
    }
    if (changed(&Material::alpha_mode) || changed(&Material::alpha_cutoff)) {
      const bool masks = after.alpha_mode == AlphaMode::Mask;
      set_field(entry, "alphaMode", alpha_mode_names[static_cast<int>(after.alpha_mode)], "OPAQUE");
      set_field(entry, "alphaCutoff", masks ? std::max(after.alpha_cutoff, 0.0) : 0.5, 0.5);
    }
    if (changed(&Material::double_sided))
      set_field(entry, "doubleSided", after.double_sided, false);
    if (changed(&Material::unlit)) {
      set_field(entry, unlit_path, after.unlit ? Json::object() : Json(), Json());
      if (after.unlit) document_.declare("KHR_materials_unlit");
    }
  }

  void write_texture_use(Json& entry, std::string_view path, const Texture& before,
                         const Texture& after) {
    const bool same_texture =
        before && std::tie(before.image, before.wrap_u, before.wrap_v, before.nearest) ==
                      std::tie(after.image, after.wrap_u, after.wrap_v, after.nearest);
    const size_t texture = same_texture ? whole(field(entry, path), "index") : texture_of(after);
    if (texture == no_entry) {
      erase_field(entry, path);
      return;
    }
    Json& use = make_field(entry, path);
    use["index"] = texture;
    set_field(use, "texCoord", after.uv_set, 0);
    Json transform = Json::object();
    set_field(transform, "offset", json_array(after.offset), json_array(Vec2(0)));
    set_field(transform, "rotation", after.rotation, 0);
    set_field(transform, "scale", json_array(after.scale), json_array(Vec2(1)));
    if (!transform.empty()) document_.declare("KHR_texture_transform");
    set_field(use, uv_transform_path, std::move(transform), Json::object());
  }

  size_t texture_of(const Texture& texture) {
    const size_t image = texture ? image_of(*texture.image) : no_entry;
    if (image == no_entry) return no_entry;
    constexpr size_t linear_filter = 9729;
    constexpr size_t trilinear_filter = 9987;
    const Json sampler = {{"magFilter", texture.nearest ? nearest_filter : linear_filter},
                          {"minFilter", trilinear_filter},
                          {"wrapS", wrap_codes[static_cast<int>(texture.wrap_u)]},
                          {"wrapT", wrap_codes[static_cast<int>(texture.wrap_v)]}};
    return add_once(List::Textures,
                    {{"sampler", add_once(List::Samplers, sampler)}, {"source", image}});
  }

  size_t add_once(List list, const Json& entry) {
    const auto [known, is_new] = added_.try_emplace({list, entry.dump()});
    if (is_new) known->second = document_.add(list, entry);
    return known->second;
  }

  size_t image_of(const Image& image) {
    const auto [known, is_new] = images_.try_emplace(&image, no_entry);
    if (!is_new) return known->second;
    if (!image.encoded.empty() && image_mime_type(image.encoded).empty()) {
      context_.warn(
          text("the texture \"{}\" is left out: it is not a PNG, JPEG or WebP", image.name));
      return no_entry;
    }
    Json entry = Json::object();
    set_field(entry, "name", image.name, "");
    const Bytes bytes =
        is_png_or_jpeg(image) ? image.encoded : encode_png(decode_image(image), context_);
    return known->second = document_.add(List::Images, std::move(entry), {bytes});
  }

  const MergedFiles& merged_;
  Document& document_;
  const Context& context_;
  std::map<const Image*, size_t> images_;
  std::map<std::pair<List, std::string>, size_t> added_;
};

}  // namespace

std::vector<size_t> write_materials(MergedFiles& merged, std::span<const Material* const> materials,
                                    const Context& context) {
  MaterialWriter writer(merged, context);
  std::vector<Version> versions;
  std::vector<const Material*> distinct;
  std::map<std::pair<size_t, std::string>, std::vector<size_t>> namesakes;
  std::vector<size_t> indices;
  for (const Material* material : materials) {
    auto& others = namesakes[{merged.index_of(List::Materials, material->origin), material->name}];
    auto same = std::ranges::find_if(others, [&](size_t i) { return *distinct[i] == *material; });
    if (same == others.end()) {
      same = others.insert(same, distinct.size());
      distinct.push_back(material);
      versions.push_back(writer.write(*material));
    }
    indices.push_back(*same);
  }
  const std::vector<size_t> placed =
      place_versions(merged.document, List::Materials, std::move(versions));
  for (size_t& index : indices) index = placed[index];
  return indices;
}

}  // namespace moulage::gltf
