#include "moulage/ops/relayout.h"

#include <algorithm>

#include "moulage/bake/frames.h"
#include "moulage/core/error.h"
#include "moulage/formats/gltf/material_fields.h"
#include "moulage/formats/image_file.h"
#include "moulage/image/padding.h"
#include "moulage/image/srgb_table.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/ops/texture_colors.h"
#include "moulage/spatial/triangle.h"
#include "moulage/spatial/uv_raster.h"

namespace moulage::ops {
namespace {

static_assert(UvRaster::tile_side == Tile::side, "so that no two threads write one tile");

bool is_laid_out(const Texture& texture) { return texture && texture.uv_set == 0; }

/// The tangent, the bitangent and the normal, as a viewer has them.
Mat3 frame_at(const Mesh& mesh, uint32_t triangle, const Vec3& weights) {
  const Vec4 tangent = value_at(mesh, *mesh.find(attribute::tangent), triangle, weights);
  const Vec3 normal = normalized(value_at(mesh, *mesh.find(attribute::normal), triangle, weights));
  return {normalized(tangent), normalized(cross(normal, Vec3(tangent)) * tangent.w), normal};
}

/// Filtered, and repeating.
Vec4 paint_at(const TiledImage& image, Vec2 uv) {
  if (!std::isfinite(uv.x + uv.y)) return Vec4(0);
  const glm::ivec2 size(image.width(), image.height());
  const Vec2 place = fract(uv) * Vec2(size) - 0.5, past = fract(place);
  const auto at = [&](int across, int down) {
    const glm::ivec2 texel = (glm::ivec2(floor(place)) + glm::ivec2(across, down) + size) % size;
    return image.texel(texel.x, texel.y);
  };
  return mix(mix(at(0, 0), at(1, 0), past.x), mix(at(0, 1), at(1, 1), past.x), past.y);
}

/// Finds the place on the surface of each texel of the new layout.
class Relayout {
 public:
  Relayout(const Mesh& before, const Mesh& after, int size, const Context& context)
      : before_(before), after_(after), old_triangles_(triangulated(before)), context_(context) {
    const Mesh triangles = triangulated(after);
    const Attribute& uvs = *triangles.find(attribute::uv);
    for (size_t triangle = 0; triangle < triangles.face_count(); ++triangle) {
      places_.emplace_back(triangles, uvs, triangle, Vec2(size));
    }
    raster_ = rasterize_uvs(places_, size, context);
  }

  [[nodiscard]] TiledImage redrawn(const TiledImage& paint) const {
    TiledImage result(raster_.size, raster_.size);
    if (paint.blank()) return result;
    const Attribute& uvs = *old_triangles_.find(attribute::uv);
    std::vector<std::shared_ptr<Tile>> made(result.tile_count());
    for_each_texel([&](UvRaster::Texel texel, uint32_t triangle, const Vec3& weights) {
      const Vec4 color = paint_at(paint, value_at(old_triangles_, uvs, triangle, weights));
      if (color.a == 0) return;
      const auto [index, at] = result.locate({texel.x, texel.y});
      std::shared_ptr<Tile>& tile = made[index];
      if (!tile) tile = std::make_shared<Tile>();
      for (int k = 0; k < 4; ++k) {
        tile->planes[k][at] = std::lround(color[k] * Tile::full);
      }
    });
    for (size_t index = 0; index < made.size(); ++index) {
      if (made[index]) result.set_tile(index, std::move(made[index]));
    }
    return result;
  }

  /// One image for all the materials, since their charts no longer overlap.
  [[nodiscard]] Bitmap redrawn(std::span<const Material> materials,
                               Texture Material::* which) const {
    const TextureColors colors(old_triangles_, materials, which);
    const bool is_srgb = which == &Material::color_texture || which == &Material::emissive_texture;
    const bool is_normal = which == &Material::normal_texture;
    const Mesh old_frames = is_normal ? bake::with_frames(before_, context_) : Mesh();
    const Mesh new_frames = is_normal ? bake::with_frames(after_, context_) : Mesh();
    std::vector<uint8_t> rgba(4 * raster_.covered.size());
    for_each_texel([&](UvRaster::Texel texel, uint32_t triangle, const Vec3& weights) {
      Vec4 color = colors.with_alpha(triangle, weights);
      if (is_normal) {
        const Vec3 normal = frame_at(old_frames, triangle, weights) * (Vec3(color) * 2.0 - 1.0);
        const Vec3 turned = normalized(inverse(frame_at(new_frames, triangle, weights)) * normal);
        color = Vec4((turned == Vec3(0) ? Vec3(0, 0, 1) : turned) / 2.0 + 0.5, 1);
      }
      for (int k = 0; k < 4; ++k) {
        const double value = is_srgb && k < 3 ? srgb_of(color[k]) : color[k];
        rgba[4 * raster_.index(texel) + k] = std::lround(255 * value);
      }
    });
    Bitmap result{raster_.size, raster_.size, std::move(rgba)};
    pad_islands(result, raster_.covered, context_);
    return result;
  }

 private:
  /// Calls visit(texel, triangle, weights), a tile to a thread. A texel beside its triangle gets
  /// the weights of a point on the edge, since past that the old image may hold anything.
  template <class Visit>
  void for_each_texel(const Visit& visit) const {
    context_.parallel_each(raster_.tiles.size(), 1, [&](size_t part) {
      const UvRaster::Tile& tile = raster_.tiles[part];
      for (const UvRaster::Run& run : tile.runs) {
        const auto& [a, b, c] = places_[run.triangle].corners;
        for (const UvRaster::Texel texel :
             std::span(tile.texels).subspan(run.begin, run.end - run.begin)) {
          const Vec3 p(texel.x + 0.5, texel.y + 0.5, 0);
          visit(texel, run.triangle, nearest_weights(p, {a, 0}, {b, 0}, {c, 0}));
        }
      }
    });
  }

  const Mesh &before_, &after_;
  Mesh old_triangles_;
  const Context& context_;
  std::vector<UvTriangle> places_;
  UvRaster raster_;
};

void redraw_materials(Object& object, const Relayout& relayout, const Context& context) {
  const std::vector<Material> before = base_materials(object, context);
  const bool occlusion_is_packed = std::ranges::all_of(before, [](const Material& each) {
    return each.occlusion_texture == each.metallic_roughness_texture;
  });
  std::shared_ptr<const Image> finish;
  for (const auto& [path, which] : gltf::texture_fields) {
    std::shared_ptr<const Image> image;
    if (which == &Material::occlusion_texture && occlusion_is_packed) image = finish;
    for (size_t slot = 0; slot < std::min(before.size(), object.materials.size()); ++slot) {
      Texture& texture = object.materials[slot].*which;
      if (!is_laid_out(texture)) continue;
      if (!image)
        image = std::make_shared<const Image>(texture.image->name, Bytes(),
                                              relayout.redrawn(before, which));
      texture = {.image = image, .nearest = texture.nearest};
    }
    if (which == &Material::metallic_roughness_texture) finish = image;
  }
}

}  // namespace

int largest_texture(const Object& object) {
  int side = object.painting ? std::max(object.painting.size().x, object.painting.size().y) : 0;
  for (const Material& material : object.materials) {
    for (const auto& [path, which] : gltf::texture_fields) {
      if (!is_laid_out(material.*which)) continue;
      const Bitmap pixels = decode_image(*(material.*which).image);
      side = std::max({side, pixels.width, pixels.height});
    }
  }
  return side;
}

void redraw_textures(Object& object, const Mesh& remapped, int size, const Context& context) {
  const Mesh& mesh = object.geometry.mesh(context);
  if (!mesh.find(attribute::uv)) return;
  for (Material& material : object.materials) drop_textured_extensions(material, context);
  const bool has_textures = std::ranges::any_of(object.materials, [](const Material& material) {
    return std::ranges::any_of(gltf::texture_fields, [&](const auto& field) {
      return is_laid_out(material.*field.member);
    });
  });
  if (!has_textures && !object.painting) return;

  context.progress("Redrawing textures", 0);
  const Relayout relayout(mesh, remapped, size, context);
  redraw_materials(object, relayout, context);
  if (!object.painting) return;
  std::vector<Layer> layers = object.painting.layers();
  for (Layer& layer : layers) {
    for (TiledImage& channel : layer.channels) channel = relayout.redrawn(channel);
    layer.mask = relayout.redrawn(layer.mask);
  }
  object.painting = Painting(std::move(layers), object.painting.relief());
}

}  // namespace moulage::ops
