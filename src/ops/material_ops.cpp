#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {
namespace {

struct TextureField {
  const char* name;
  const char* help;
  Texture Material::* member;
};

constexpr TextureField texture_fields[] = {
    {"color_texture", "An image that multiplies the colour", &Material::color_texture},
    {"normal_texture", "A tangent-space normal map, green up", &Material::normal_texture},
    {"metallic_roughness_texture",
     "Roughness in green and metal in blue, which multiply the numbers",
     &Material::metallic_roughness_texture},
    {"occlusion_texture", "Ambient occlusion, in red", &Material::occlusion_texture},
};

Texture read_texture(const std::filesystem::path& path) {
  Image image{.name = path.stem().string(), .encoded = read_file(path)};
  // A damaged file is named now, and not at an export that would pass it on. Paint needs pixels.
  image.pixels = at_place(path.string(), [&] { return decode_image(image); });
  return {.image = std::make_shared<const Image>(std::move(image))};
}

void set_numbers(const Value& args, Material& material) {
  if (args["color"]) {
    material.color = args["color"].color().linear();
    if (material.color.a < 1) material.alpha_mode = AlphaMode::Blend;
  } else if (args["color_texture"] && material.color == Material().color) {
    material.color = Vec4(1);
  }
  if (args["roughness"]) material.roughness = args["roughness"].number();
  if (args["metallic"]) material.metallic = args["metallic"].number();
  if (args["normal_strength"]) material.normal_scale = args["normal_strength"].number();
  if (args["emissive"]) material.emissive = Vec3(args["emissive"].color().linear());
  if (args["double_sided"]) material.double_sided = args["double_sided"].boolean();
  if (args["unlit"]) material.unlit = args["unlit"].boolean();
}

void set_material(Step& step) {
  std::vector<std::pair<Texture Material::*, Texture>> textures;
  for (const TextureField& field : texture_fields) {
    if (const Value path = step.args[field.name]) {
      textures.emplace_back(field.member, read_texture(path.path()));
    }
  }
  const bool adds_textures = !textures.empty();
  for (const Value& name : step.args["remove"].items()) {
    for (const TextureField& field : texture_fields) {
      if (name.text() == field.name) textures.emplace_back(field.member, Texture());
    }
  }
  const ObjectId named = step.object(step.args["object"]);
  std::vector<ObjectId> meshes = step.scene.subtree(named);
  if (step.scene[named].geometry) meshes = {named};
  std::erase_if(meshes, [&](ObjectId id) { return !step.scene[id].geometry; });
  if (meshes.empty()) fail("\"{}\" is a group with no mesh in it", step.scene[named].name);

  for (const ObjectId id : meshes) {
    Object& object = step.scene.edit(id);
    if (adds_textures && !object.geometry.mesh(step.context).find(attribute::uv)) {
      fail("\"{}\" has no UVs, so it cannot take a texture", object.name);
    }
    if (object.materials.empty()) object.materials.push_back({.name = object.name});
    for (Material& material : object.materials) {
      set_numbers(step.args, material);
      for (const auto& [member, texture] : textures) material.*member = texture;
    }
  }
}

}  // namespace

void add_material_operations(std::vector<Operation>& all) {
  std::vector<Field> fields{
      Field::object("object", "A mesh, or a group of them").required(),
      Field::color("color", "The base colour; with alpha, the surface is see-through"),
      Field::number("roughness", "From mirror-like to matte").between(0, 1),
      Field::number("metallic", "From plastic or stone to bare metal").between(0, 1),
      Field::number("normal_strength", "Scales the relief of the normal map").between(0, 10),
      Field::color("emissive", "The light that it gives off"),
      Field::boolean("double_sided", "Whether the back of a face is drawn"),
      Field::boolean("unlit", "Show the colour as it is, with no shading"),
  };
  Field::Names names;
  for (const TextureField& field : texture_fields) {
    names.emplace_back(field.name);
    fields.push_back(Field::input_path(field.name, field.help, {".png", ".jpg", ".jpeg", ".webp"}));
  }
  fields.push_back(Field::list("remove", "Textures to take away", Field::choice("", "", names)));
  all.push_back({"material.set", "Changes an object's materials, and keeps what is not given.",
                 std::move(fields), set_material});
}

}  // namespace moulage::ops
