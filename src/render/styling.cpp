#include "moulage/render/styling.h"

#include "moulage/render/default_images.h"
#include "moulage/scene/painted_maps.h"

namespace moulage::render {

Styling::Styling(const Look& look)
    : look_(look),
      shader_(find_shader(look.shader)),
      image_(look.image ? look.image : default_image(shader_.image)) {}

bool Styling::shows(const Object& object, Channel channel) const {
  if (!object.painting.shows(channel) || is_wireframe()) return false;
  if (channel == Channel::Color) return !(shader_.name == "texture" && look_.image);
  return shader_.name == "pbr" || (channel == Channel::Height && shows_heights() && !look_.image);
}

std::vector<Material> Styling::materials(const Object& object, std::vector<Material> own,
                                         const Mesh& mesh) const {
  // Nobody chose a front for a mesh without materials, which may well be an open sheet.
  for (size_t slot = object.materials.size(); slot < own.size(); ++slot) {
    own[slot].double_sided = true;
  }
  if (shader_.name == "pbr") return own;
  const bool has_colors = mesh.find(attribute::color) || object.painting.shows(Channel::Color);
  for (Material& material : own) {
    material.unlit = true;
    if (is_wireframe()) material = {.double_sided = true};
    if (shader_.name == "texture" && (look_.image || !(material.color_texture || has_colors))) {
      material.color = Vec4(1);
      material.color_texture = {image_};
    }
  }
  return own;
}

MeshNeeds Styling::needs(const Object& object, std::span<const Material> materials,
                         const Context& context) const {
  MeshNeeds result;
  result.bumps = shader_.image == ImageRole::Heights;
  result.uvs = result.bumps || shader_.image == ImageRole::Colors;
  if (result.bumps) result.relief = look_.relief;
  if (shader_.name == "displacement") result.displacement = image_;
  if (shows(object, Channel::Height)) {
    result.bumps = true;
    result.relief = object.painting.relief();
    if (result.displacement) {
      result.displacement = painted_map(object, {}, Channel::Height, context);
      result.level = level_height;
    }
  }
  if (result.bumps || shader_.file.empty()) result.tangents_for_uv_set = 0;
  for (const Material& material : materials) {
    if (material.normal_texture && !material.unlit) {
      result.tangents_for_uv_set = material.normal_texture.uv_set;
    }
  }
  result.edges = shows_edges();
  if (result.edges) result.wires = object.wires;
  return result;
}

GpuTexture Styling::request_image(Textures& textures) const {
  if (!image_) return {};
  Texture texture{image_};
  if (shader_.image == ImageRole::Ball) texture.wrap_u = texture.wrap_v = Wrap::Clamp;
  if (shader_.image == ImageRole::Panorama) texture.wrap_v = Wrap::Clamp;
  return textures.request(texture,
                          shader_.image == ImageRole::Heights ? Texels::Data : Texels::Color);
}

}  // namespace moulage::render
