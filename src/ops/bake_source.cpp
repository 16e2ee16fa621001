#include "moulage/ops/bake_source.h"

#include <algorithm>

#include "moulage/bake/frames.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/ops/texture_colors.h"

namespace moulage::ops {
namespace {

using bake::Map;

bool any_has(std::span<const Material> materials, Texture Material::* texture) {
  return std::ranges::any_of(materials, [&](const Material& each) { return bool(each.*texture); });
}

}  // namespace

BakeSource::BakeSource(const Scene& scene, std::span<const ObjectId> ids, const Context& context)
    : Assembly(
          scene, ids,
          [&](const Mesh& own, std::span<const Material> slots) {
            const bool is_mapped =
                any_has(slots, &Material::normal_texture) && own.find(attribute::uv);
            return is_mapped ? bake::with_frames(own, context) : triangulated(own);
          },
          context) {}

std::vector<Map> BakeSource::material_maps() const {
  std::vector<Map> maps;
  if (mesh.find(attribute::color) || any_has(materials, &Material::color_texture)) {
    maps.push_back(Map::Color);
  }
  if (any_has(materials, &Material::metallic_roughness_texture)) {
    maps.push_back(Map::MetallicRoughness);
  }
  if (any_has(materials, &Material::emissive_texture)) maps.push_back(Map::Emissive);
  return maps;
}

double BakeSource::emissive_strength() const {
  double most = 1;
  for (const Material& each : materials) {
    most = std::max({most, each.emissive.r, each.emissive.g, each.emissive.b});
  }
  return most;
}

bake::HighMesh BakeSource::high_mesh(std::span<const Map> maps) const {
  const auto texture_if = [&](Map map, Texture Material::* texture) {
    const bool is_wanted = std::ranges::count(maps, map) > 0;
    return TextureColors(mesh, is_wanted ? materials : std::span<const Material>(), texture);
  };
  bake::HighMesh high{mesh};
  high.material = [this, tints = mesh.find(attribute::color), strength = emissive_strength(),
                   colors = texture_if(Map::Color, &Material::color_texture),
                   finishes =
                       texture_if(Map::MetallicRoughness, &Material::metallic_roughness_texture),
                   glows = texture_if(Map::Emissive, &Material::emissive_texture)](
                      Map map, uint32_t triangle, const Vec3& weights) {
    const Material& material = materials[mesh.material_of(triangle)];
    if (map == Map::Emissive)
      return Vec4(material.emissive / strength, 1) * glows(triangle, weights);
    if (map == Map::MetallicRoughness) {
      return Vec4(0, material.roughness, material.metallic, 1) * finishes(triangle, weights);
    }
    Vec4 color = material.color * colors.with_alpha(triangle, weights);
    if (tints) color *= value_at(mesh, *tints, triangle, weights);
    if (material.alpha_mode == AlphaMode::Opaque) color.a = 1;
    return color;
  };

  const Attribute* tangents = mesh.find(attribute::tangent);
  if (!tangents || !any_has(materials, &Material::normal_texture)) return high;
  high.bump = [this, tangents, bumps = TextureColors(mesh, materials, &Material::normal_texture)](
                  uint32_t triangle, const Vec3& weights, const Vec3& normal) {
    const Material& material = materials[mesh.material_of(triangle)];
    const Vec4 tangent = value_at(mesh, *tangents, triangle, weights);
    if (!material.normal_texture || tangent.w == 0) return normal;
    const Vec3 turn = Vec3(bumps(triangle, weights)) * 2.0 - 1.0, across = normalized(tangent);
    const Vec3 up = normalized(cross(normal, across) * tangent.w);
    return normalized((across * turn.x + up * turn.y) * material.normal_scale + normal * turn.z);
  };
  return high;
}

}  // namespace moulage::ops
