#include "moulage/scene/painting.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage {

Layer Layer::blank(std::string name, glm::ivec2 size) {
  const TiledImage image(size);
  return {std::move(name), {image, image, image, image}, image};
}

struct Painting::Shared {
  std::vector<Layer> layers;
  double relief = 0;
  std::mutex mutex;
  std::vector<std::pair<Inputs, std::shared_ptr<const Image>>> derived;
};

Painting::Painting(const TiledImage& color)
    : Painting({Layer::blank("Layer 1", color.size())}, 0.01) {
  shared_->layers[0][Channel::Color] = color;
}

Painting::Painting(std::vector<Layer> layers, double relief) {
  if (layers.empty() || layers.size() > max_layers) {
    fail("it would have {} layers, and must have from 1 to {}", layers.size(), max_layers);
  }
  if (!(relief >= 0 && relief < infinity)) fail("its relief must be a length, not {}", relief);
  std::set<std::string_view> names;
  for (const Layer& layer : layers) {
    if (layer.name.empty()) fail("a layer's name cannot be empty");
    if (!names.insert(layer.name).second) {
      fail("there is already a layer named \"{}\"; give this one another name", layer.name);
    }
    if (!(layer.opacity >= 0 && layer.opacity <= 1)) {
      fail("the opacity of layer \"{}\" must be from 0 to 1", layer.name);
    }
    const auto fits = [&](const TiledImage& image) {
      return image.size() == layers[0].mask.size();
    };
    if (!fits(layer.mask) || !std::ranges::all_of(layer.channels, fits)) {
      fail("layer \"{}\" is not of the size of the rest", layer.name);
    }
  }
  shared_ = std::make_shared<Shared>(std::move(layers), relief);
}

const std::vector<Layer>& Painting::layers() const { return shared_->layers; }

double Painting::relief() const { return shared_->relief; }

size_t Painting::find(std::string_view name) const {
  const auto found = std::ranges::find(layers(), name, &Layer::name);
  if (found != layers().end()) return found - layers().begin();
  std::vector<std::string> names;
  for (const Layer& layer : layers()) names.push_back(layer.name);
  fail("no layer is named \"{}\"; {}", name, suggestion(name, names));
}

Painting Painting::with(size_t index, Layer layer) const {
  std::vector<Layer> changed = layers();
  const bool is_renamed = layer.name != changed[index].name;
  changed[index] = std::move(layer);
  if (is_renamed) return {std::move(changed), relief()};
  Painting result;
  result.shared_ = std::make_shared<Shared>(std::move(changed), relief());
  return result;
}

bool Painting::shows(Channel channel) const {
  return shared_ && std::ranges::any_of(layers(), [&](const Layer& layer) {
           return layer.visible && !layer[channel].blank();
         });
}

std::vector<Ply> Painting::stack(Channel channel) const {
  std::vector<Ply> plies;
  plies.reserve(layers().size());
  for (const Layer& layer : layers()) {
    const bool counts = layer.visible && !layer[channel].blank();
    plies.push_back({counts ? layer[channel] : TiledImage(size()),
                     counts ? layer.mask : TiledImage(size()), layer.opacity, layer.mode});
  }
  return plies;
}

Color Painting::color_at(Channel channel, const Material& material, Vec2 uv) const {
  const Paper paper = paper_of(material, channel);
  const Vec4 paint = composite_at(stack(channel), paper, pixel_at(uv, size()));
  const Color below = paper.at(uv);
  if (paint.a == 0) return below;
  const Vec4 both = paint + Vec4(below.r, below.g, below.b, 1) * (below.a * (1 - paint.a));
  return {both.r / both.a, both.g / both.a, both.b / both.a, both.a};
}

double Painting::opacity_at(const Material& paper, Vec2 uv) const {
  if (paper.alpha_mode == AlphaMode::Opaque) return 1;
  double through = 1 - paper_of(paper, Channel::Color).at(uv).a;
  const glm::ivec2 at = pixel_at(uv, size());
  for (const Layer& layer : layers()) {
    if (!layer.visible) continue;
    through *= 1 - layer[Channel::Color].texel(at.x, at.y).a * layer.opacity *
                       (1 - layer.mask.texel(at.x, at.y).a);
  }
  return 1 - through;
}

std::shared_ptr<const Image> Painting::derived(Inputs inputs, FunctionRef<Bitmap()> make) const {
  {
    const std::scoped_lock lock(shared_->mutex);
    for (const auto& [known, image] : shared_->derived) {
      if (known == inputs) return image;
    }
  }
  // Not under the lock: a thread that waits for a parallel loop may take up a task that calls this.
  auto image = std::make_shared<const Image>(Image{.name = inputs.name, .pixels = make()});
  const std::scoped_lock lock(shared_->mutex);
  // One that was made for an earlier shape of the mesh will not be asked for again.
  std::erase_if(shared_->derived, [&](const auto& entry) {
    return entry.first.name == inputs.name && entry.first.papers == inputs.papers;
  });
  shared_->derived.emplace_back(std::move(inputs), image);
  return image;
}

size_t Painting::bytes_beyond(const Painting& other) const {
  if (!shared_ || shared_ == other.shared_) return 0;
  // A fill makes one tile stand for all.
  std::set<const Tile*> tiles;
  const auto count = [&](const TiledImage& ours, const TiledImage& theirs) {
    ours.for_each_changed_tile(theirs, [&](size_t index) { tiles.insert(ours.tile(index)); });
  };
  static const std::vector<Layer> no_layers;
  static const Layer none;
  const std::vector<Layer>& others = other && other.size() == size() ? other.layers() : no_layers;
  for (size_t i = 0; i < layers().size(); ++i) {
    const Layer& ours = layers()[i];
    const auto namesake = std::ranges::find(others, ours.name, &Layer::name);
    const Layer& theirs = namesake != others.end()           ? *namesake
                          : others.size() == layers().size() ? others[i]
                                                             : none;
    for (const Channel channel : all_channels) count(ours[channel], theirs[channel]);
    count(ours.mask, theirs.mask);
  }
  tiles.erase(nullptr);
  const std::scoped_lock lock(shared_->mutex);
  size_t bytes = tiles.size() * sizeof(Tile);
  for (const auto& [inputs, image] : shared_->derived) bytes += image->pixels.rgba.size();
  return bytes;
}

Material sheet_material(std::string name, const Color& color) {
  return {.name = std::move(name),
          .color = color.linear(),
          .roughness = 0.9,
          // If paint repeated, filtering would show a line of each edge along the opposite one.
          .color_texture = {.wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp},
          .alpha_mode = color.a < 1 ? AlphaMode::Blend : AlphaMode::Opaque,
          .double_sided = true};
}

Texture Material::* texture_under(Channel channel) {
  return channel == Channel::Color    ? &Material::color_texture
         : channel == Channel::Height ? &Material::normal_texture
                                      : &Material::metallic_roughness_texture;
}

Paper paper_of(const Material& material, Channel channel) {
  using enum Paper::Reading;
  if (channel == Channel::Height) return {Vec4(level_height), {}, Plain, true};
  const Texture& texture = material.*texture_under(channel);
  const Bitmap image = texture ? texture.image->pixels : Bitmap();
  if (channel == Channel::Color) {
    return {clamp(material.color, 0.0, 1.0), image, Color,
            material.alpha_mode == AlphaMode::Opaque};
  }
  const bool is_rough = channel == Channel::Roughness;
  return {Vec4(std::clamp(is_rough ? material.roughness : material.metallic, 0.0, 1.0)), image,
          is_rough ? Green : Blue, true};
}

void check_paintable(const Material& paper, Channel channel) {
  const Texture& texture = paper.*texture_under(channel);
  if (!texture) return;
  const char* kind = channel == Channel::Color    ? "colour"
                     : channel == Channel::Height ? "normal"
                                                  : "roughness and metal";
  if (texture.uv_set != 0 || texture.offset != Vec2(0) || texture.rotation != 0 ||
      texture.scale != Vec2(1)) {
    fail(
        "paint cannot lie over material \"{}\", whose {} texture is moved, tiled or on another UV "
        "set",
        paper.name, kind);
  }
  if (texture.image->pixels.rgba.empty()) {
    fail("material \"{}\" got its {} texture after it was painted; set the texture first",
         paper.name, kind);
  }
}

}  // namespace moulage
