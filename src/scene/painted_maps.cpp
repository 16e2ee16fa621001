#include "moulage/scene/painted_maps.h"

#include <algorithm>

#include "moulage/image/flatten.h"
#include "moulage/image/padding.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/uv_layout.h"

namespace moulage {
namespace {

/// Brushes paint a whole texel past an island, and all of that is kept.
constexpr double painted_margin = 0.99;

/// The mesh, if there is any need to pad around its islands.
const Mesh* islands_of(const Object& object, const Context& context) {
  if (object.canvas || !object.geometry) return nullptr;
  const Mesh& mesh = object.geometry.mesh(context);
  return mesh.find(attribute::uv) ? &mesh : nullptr;
}

/// Caches what `make` returns, once it is padded from `margin` texels outside the islands.
std::shared_ptr<const Image> padded(const Object& object, Painting::Inputs inputs, double margin,
                                    const Context& context, FunctionRef<Bitmap()> make) {
  const Mesh* islands = islands_of(object, context);
  if (islands) {
    inputs.uvs = islands->find(attribute::uv)->values;
    inputs.corners = islands->corners;
  }
  return object.painting.derived(std::move(inputs), [&] {
    Bitmap image = make();
    if (!islands) return image;
    const glm::ivec2 size = object.painting.size();
    pad_islands(image, uv_coverage(triangulated(*islands), size, margin, context), context);
    return image;
  });
}

Bitmap flattened(const Painting& painting, const Material& material, Channel channel,
                 const Context& context) {
  const Paper paper = paper_of(material, channel);
  return flatten(composite(painting.stack(channel), paper, context),
                 paper.drawn(painting.size(), context), context);
}

/// As glTF packs them: roughness in green and metal in blue.
std::shared_ptr<const Image> painted_finish(const Object& object, const Material& paper,
                                            const Context& context) {
  check_paintable(paper, Channel::Roughness);
  Painting::Inputs inputs{
      "painted roughness and metal",
      {paper_of(paper, Channel::Roughness), paper_of(paper, Channel::Metallic)}};
  return padded(object, std::move(inputs), painted_margin, context, [&] {
    Bitmap finish = flattened(object.painting, paper, Channel::Roughness, context);
    const Bitmap metal = flattened(object.painting, paper, Channel::Metallic, context);
    const uint8_t* from = metal.rgba.data();
    const std::span<uint8_t> to = finish.rgba.edit();
    for (size_t i = 0; i < to.size(); i += 4) {
      to[i] = 255;
      to[i + 2] = from[i];
    }
    return finish;
  });
}

/// A tile's heights above the level, from 16 bits, since slopes show every step of 8. A border of
/// one texel lies around them.
class HeightPatch {
 public:
  HeightPatch(const TiledImage& paint, glm::ivec2 origin) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const glm::ivec2 at = clamp(origin + glm::ivec2(x, y) - 1, {0, 0}, paint.size() - 1);
        const Vec4 texel = paint.texel(at.x, at.y);
        values_[y * side + x] = static_cast<float>(texel.r - texel.a * level_height);
      }
    }
  }
  /// For each texel along x and along y.
  [[nodiscard]] Vec2f rise(int x, int y) const {
    const float* at = &values_[(y + 1) * side + x + 1];
    return Vec2f(at[1] - at[-1], at[side] - at[-side]) / 2.0F;
  }

 private:
  static constexpr int side = Tile::side + 2;
  std::array<float, size_t{side} * side> values_;
};

bool is_near_paint(const TiledImage& paint, size_t index) {
  const glm::ivec2 origin = paint.tile_origin(index);
  const glm::ivec2 steps[] = {{0, 0}, {-1, 0}, {0, -1}, {Tile::side, 0}, {0, Tile::side}};
  return std::ranges::any_of(steps, [&](glm::ivec2 step) {
    return paint.tile(paint.locate(clamp(origin + step, {0, 0}, paint.size() - 1)).first);
  });
}

/// `slope` is that of a rise from 0 to 1 within one texel, along x and along y.
void tilt_normals(Bitmap& normals, float strength, const TiledImage& heights, Vec2f slope,
                  const Context& context) {
  uint8_t* rgba = normals.rgba.edit().data();
  context.parallel_each(heights.tile_count(), 8, [&](size_t index) {
    if (strength == 1 && !is_near_paint(heights, index)) return;
    const glm::ivec2 origin = heights.tile_origin(index);
    const glm::ivec2 extent = min(heights.size() - origin, Tile::side);
    const HeightPatch patch(heights, origin);
    for (int y = 0; y < extent.y; ++y) {
      uint8_t* pixel = rgba + 4 * (static_cast<size_t>(origin.y + y) * normals.width + origin.x);
      for (int x = 0; x < extent.x; ++x, pixel += 4) {
        const Vec2f rise = patch.rise(x, y) * slope;
        if (strength == 1 && rise == Vec2f(0)) continue;
        const Vec3f own = Vec3f(pixel[0], pixel[1], pixel[2]) - 128.0F;
        const Vec3f base = normalize(Vec3f(Vec2f(own) * strength, std::max(own.z, 1.0F)));
        const Vec3f tilted = normalize(base + Vec3f(-rise.x, rise.y, 0)) * 127.0F + 128.5F;
        for (int c = 0; c < 3; ++c) pixel[c] = static_cast<uint8_t>(tilted[c]);
      }
    }
  });
}

}  // namespace

std::shared_ptr<const Image> painted_map(const Object& object, const Material& paper,
                                         Channel channel, const Context& context) {
  if (channel != Channel::Height) check_paintable(paper, channel);
  const std::string_view name = channel_names[static_cast<size_t>(channel)];
  return padded(object, {"painted " + std::string(name), {paper_of(paper, channel)}},
                painted_margin, context,
                [&] { return flattened(object.painting, paper, channel, context); });
}

std::shared_ptr<const Image> painted_normals(const Object& object, const Material& material,
                                             const Context& context) {
  check_paintable(material, Channel::Height);
  const Painting& painting = object.painting;
  const Texture& own = material.normal_texture;
  const Paper paper{own ? Vec4(1) : Vec4(level_height, level_height, 1, 1),
                    own ? own.image->pixels : Bitmap(), Paper::Reading::Plain, true};
  const double strength = own ? material.normal_scale : 1;
  const Mesh& mesh = object.geometry.mesh(context);
  const Vec2 lengths = mesh.find(attribute::uv) ? length_per_uv(triangulated(mesh)) : Vec2(1);
  const Vec2 slope = painting.relief() * Vec2(painting.size()) / lengths;
  const Painting::Inputs inputs{
      .name = "painted normals", .papers = {paper, {Vec4(strength)}}, .slope = slope};
  // A slope reads its neighbours, so only those inside an island are right.
  return padded(object, inputs, 0, context, [&] {
    Bitmap normals = paper.drawn(painting.size(), context);
    const TiledImage heights =
        composite(painting.stack(Channel::Height), paper_of(material, Channel::Height), context);
    tilt_normals(normals, static_cast<float>(strength), heights, slope, context);
    return normals;
  });
}

Material painted_material(const Object& object, Material paper, const Context& context) {
  const Painting& painting = object.painting;
  const auto set_image = [&](Texture& texture, std::shared_ptr<const Image> image) {
    if (!texture) {
      texture = {.wrap_u = paper.color_texture.wrap_u, .wrap_v = paper.color_texture.wrap_v};
    }
    texture.image = std::move(image);
  };
  if (painting.shows(Channel::Roughness) || painting.shows(Channel::Metallic)) {
    set_image(paper.metallic_roughness_texture, painted_finish(object, paper, context));
    paper.roughness = paper.metallic = 1;
  }
  if (painting.shows(Channel::Height)) {
    set_image(paper.normal_texture, painted_normals(object, paper, context));
    paper.normal_scale = 1;
  }
  if (painting.shows(Channel::Color)) {
    set_image(paper.color_texture, painted_map(object, paper, Channel::Color, context));
    paper.color = Vec4(1);
    if (paper.alpha_mode == AlphaMode::Blend && paper.color_texture.image->pixels.opaque()) {
      paper.alpha_mode = AlphaMode::Opaque;
    }
  }
  return paper;
}

}  // namespace moulage
