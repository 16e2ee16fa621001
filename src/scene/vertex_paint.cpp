#include "moulage/scene/vertex_paint.h"

#include <algorithm>

#include "moulage/mesh/surface.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/uv_layout.h"

namespace moulage {
namespace {

/// The mesh's colours, or white, times those of its materials.
Attribute tinted_colors(const Mesh& mesh, std::span<const Material> materials) {
  const Attribute* own = mesh.find(attribute::color);
  const bool is_one_tint = std::ranges::all_of(materials, [&](const Material& material) {
    return Vec3(material.color) == Vec3(materials[0].color);
  });
  const bool by_corner = !is_one_tint || (own && own->domain == Domain::Corner);
  const size_t width = own ? own->width : 3;
  std::vector<float> values(width * (by_corner ? mesh.corners.size() : mesh.vertex_count()), 1);
  const auto set = [&](size_t row, const float* from, const Material& material) {
    float* to = &values[width * row];
    if (from) std::copy_n(from, width, to);
    for (int c = 0; c < 3; ++c) to[c] *= static_cast<float>(std::min(material.color[c], 1.0));
  };
  for (size_t vertex = 0; !by_corner && vertex < mesh.vertex_count(); ++vertex) {
    set(vertex, own ? own->row(vertex) : nullptr, materials[0]);
  }
  for (size_t face = 0; by_corner && face < mesh.face_count(); ++face) {
    for (uint32_t corner = mesh.face(face).begin; corner < mesh.face(face).end; ++corner) {
      set(corner, own ? mesh.at_corner(*own, corner) : nullptr, materials[mesh.material_of(face)]);
    }
  }
  return {std::string(attribute::color), by_corner ? Domain::Corner : Domain::Vertex, int(width),
          std::move(values)};
}

TiledImage drawn_colors(const Mesh& triangles, glm::ivec2 size, const Context& context) {
  std::vector<uint16_t> encoded(size_t{Tile::full} + 1);
  context.parallel_each(encoded.size(), 4096, [&](size_t i) {
    encoded[i] = std::lround(Tile::full * srgb_from_linear(1.0 * i / Tile::full));
  });
  const Attribute& colors = *triangles.find(attribute::color);
  TiledImage image(size);
  std::vector<std::shared_ptr<Tile>> tiles(image.tile_count());
  // The margin goes first, so that it never covers a neighbour's own texels.
  for (const double margin : {1, 0}) {
    for_each_uv_run(triangles, size, margin, context, [&](const UvRun& run) {
      Mat3 corners;
      for (int k = 0; k < 3; ++k) {
        const float* color = triangles.at_corner(colors, size_t{3} * run.index + k);
        corners[k] = {color[0], color[1], color[2]};
      }
      for (int x = run.first_x; x <= run.last_x; ++x) {
        const Vec3 color = clamp(corners * run.triangle.weights(Vec2(x, run.y) + 0.5), 0.0, 1.0);
        const auto [index, at] = image.locate({x, run.y});
        if (!tiles[index]) tiles[index] = std::make_shared<Tile>();
        for (int c = 0; c < 3; ++c) {
          tiles[index]->planes[c][at] = encoded[std::lround(color[c] * Tile::full) & Tile::full];
        }
        tiles[index]->planes[3][at] = Tile::full;
      }
    });
  }
  for (size_t i = 0; i < tiles.size(); ++i) image.set_tile(i, std::move(tiles[i]));
  return image;
}

}  // namespace

void ready_for_vertex_paint(Object& object, const Context& context) {
  const Geometry geometry = object.geometry;
  const Mesh& described =
      geometry.is_sculpt() ? geometry.surface(context).base() : geometry.mesh(context);
  std::vector<Material> materials = base_materials(object, described);
  if (!object.bare_color) object.bare_color = min(Vec3(materials[0].color), 1.0);
  const auto is_white = [](const Material& material) { return Vec3(material.color) == Vec3(1); };
  const Attribute* own = described.find(attribute::color);
  if (own && own->width >= 3 && std::ranges::all_of(materials, is_white)) return;

  Mesh mesh = geometry.mesh(context);
  if (own && own->width < 3) mesh.erase(attribute::color);
  mesh.set(tinted_colors(mesh, materials));
  for (size_t slot = 0; slot < materials.size(); ++slot) {
    materials[slot].color = {Vec3(1), materials[slot].color.a};
    // That is how a mesh without materials is drawn.
    materials[slot].double_sided |= slot >= object.materials.size();
  }
  object.geometry = std::move(mesh);
  object.materials = std::move(materials);
}

void move_vertex_paint_to_layer(Object& object, const Context& context) {
  static_assert(uv_band_height % Tile::side == 0, "Threads must not share a tile");
  const auto has_texture = [](const Material& material) { return bool(material.color_texture); };
  if (!object.bare_color || std::ranges::any_of(object.materials, has_texture)) return;
  Mesh mesh = object.geometry.mesh(context);
  if (!mesh.find(attribute::color)) return;
  mesh.set(tinted_colors(mesh, base_materials(object, mesh)));
  Layer layer = object.painting.layers()[0];
  layer[Channel::Color] = drawn_colors(triangulated(mesh), object.painting.size(), context);
  object.painting = object.painting.with(0, std::move(layer));
  mesh.erase(attribute::color);
  object.geometry = std::move(mesh);
  for (Material& material : object.materials)
    material.color = {*object.bare_color, material.color.a};
  object.bare_color.reset();
}

}  // namespace moulage
