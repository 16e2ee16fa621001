#include "moulage/ops/bake_outputs.h"

#include <algorithm>
#include <deque>
#include <set>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"

namespace moulage::ops {
namespace {

using bake::Map;

/// One picture of one texture set.
struct Output {
  const bake::TextureSet* set;
  const bake::Picture* picture;
  std::string label;  ///< Such as "normal", or with several sets "visor_normal"
  std::shared_ptr<const Image> image;
  Bytes file;
};

Bitmap with_green_flipped(Bitmap bitmap) {
  std::vector<uint8_t>& bytes = bitmap.rgba.edit();
  for (size_t i = 1; i < bytes.size(); i += 4) bytes[i] = ~bytes[i];
  return bitmap;
}

std::vector<Output> outputs_of(const Scene& scene, const bake::Result& result,
                               const Assembly& low) {
  std::vector<Output> outputs;
  std::set<std::string> taken;
  for (const bake::TextureSet& set : result.sets) {
    std::string name = low.materials[set.materials[0]].name;
    if (name.empty()) name = scene[low.owners[set.materials[0]]].name;
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < 128 && !std::isalnum(c) && c != '-'; }, '_');
    std::string prefix = result.sets.size() > 1 ? name + "_" : "";
    for (int n = 2; !taken.insert(prefix).second; ++n) prefix = text("{}_{}_", name, n);
    for (const bake::Picture& picture : set.pictures) {
      outputs.push_back({&set, &picture, prefix + map_names()[static_cast<size_t>(picture.map)]});
    }
  }
  return outputs;
}

void encode(Output& output, bool keeps_pixels, bool as_directx, const Context& context) {
  const auto& [map, pixels, low_bytes] = *output.picture;
  output.file = encode_png(pixels, context, {is_grey(map), low_bytes});
  output.image =
      std::make_shared<const Image>(output.label, output.file, keeps_pixels ? pixels : Bitmap());
  if (as_directx && map == Map::Normal) {
    output.file = encode_png(with_green_flipped(pixels), context,
                             {.low_bytes = with_green_flipped(low_bytes)});
  }
}

void write_files(Step& step, std::span<const Output> outputs) {
  constexpr std::string_view mark = "{map}";
  const std::string& pattern = step.args["images"].text();
  const size_t at = pattern.rfind(mark);
  if (at == std::string::npos && outputs.size() > 1) {
    fail("there are {} images to write, so \"{}\" needs {} in its name", outputs.size(), pattern,
         mark);
  }
  std::deque<OutputFile> files;
  for (const Output& output : outputs) {
    std::string path = pattern;
    if (at != std::string::npos) path.replace(at, mark.size(), output.label);
    files.emplace_back(path).write(output.file.span());
    step.figures.emplace_back(output.label + "_image", path);
  }
  for (OutputFile& file : files) file.commit();
}

void use_in(Material& material, const Output& output, double emissive_strength) {
  const Map map = output.picture->map;
  if (!texture_for(map)) return;
  material.*texture_for(map) = {output.image};
  if (map == Map::Normal) material.normal_scale = 1;
  if (map == Map::Occlusion) material.occlusion_strength = 1;
  if (map == Map::MetallicRoughness) material.metallic = material.roughness = 1;
  if (map == Map::Emissive) material.emissive = Vec3(emissive_strength);
  if (map == Map::Color) material.color = Vec4(1);
}

}  // namespace

const std::vector<std::string>& map_names() {
  static const std::vector<std::string> names{
      "normal", "object_normal",      "ao",      "curvature", "height", "thickness",
      "color",  "metallic_roughness", "emissive"};
  return names;
}

Map map_named(const std::string& name) {
  return static_cast<Map>(std::ranges::find(map_names(), name) - map_names().begin());
}

Texture Material::* texture_for(Map map) {
  switch (map) {
    case Map::Normal: return &Material::normal_texture;
    case Map::Occlusion: return &Material::occlusion_texture;
    case Map::Color: return &Material::color_texture;
    case Map::MetallicRoughness: return &Material::metallic_roughness_texture;
    case Map::Emissive: return &Material::emissive_texture;
    default: return nullptr;
  }
}

void deliver(Step& step, const bake::Result& result, const Assembly& low,
             std::span<const uint32_t> slots, double emissive_strength) {
  Scene& scene = step.scene;
  std::vector<Output> outputs = outputs_of(scene, result, low);
  // Paint needs the pixels of the textures that it lies over.
  const bool is_painted =
      std::ranges::any_of(low.owners, [&](ObjectId id) { return bool(scene[id].painting); });
  const bool as_directx = step.args["green"].text() == "directx";
  step.context.parallel_each(outputs.size(), 1, [&](size_t i) {
    encode(outputs[i], is_painted, as_directx, step.context);
  });

  for (const Assembly::Piece& piece : low.pieces) {
    Object& object = scene.edit(piece.object);
    object.materials = base_materials(object, step.context);
    for (const Output& output : outputs) {
      for (size_t slot = 0; slot < object.materials.size(); ++slot) {
        if (!std::ranges::count(output.set->materials, slots[piece.first_slot + slot])) continue;
        use_in(object.materials[slot], output, emissive_strength);
      }
      // Vertex colours would tint the texture that now holds them.
      if (Mesh mesh = object.geometry.mesh(step.context);
          output.picture->map == Map::Color && mesh.find(attribute::color)) {
        mesh.erase(attribute::color);
        object.geometry = std::move(mesh);
      }
    }
  }
  if (step.args["images"]) write_files(step, outputs);
}

}  // namespace moulage::ops
