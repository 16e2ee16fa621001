#include "moulage/scene/painting.h"

#include <array>
#include <mutex>
#include <set>

#include "moulage/core/error.h"
#include "moulage/image/flatten.h"

namespace moulage {
namespace {

/// All of a material that shows through paint.
struct Paper {
  Vec4 color;  ///< Linear
  std::shared_ptr<const Image> image;
  bool opaque;

  explicit Paper(const Material& material)
      : color(clamp(material.color, 0.0, 1.0)),
        image(material.color_texture.image),
        opaque(material.alpha_mode == AlphaMode::Opaque) {}
  bool operator==(const Paper&) const = default;

  /// What a texel of the image looks like once the colour has multiplied it.
  [[nodiscard]] Color tinted(double value) const {
    const Vec4 linear = color * linear_from_srgb(value);
    return {srgb_from_linear(linear.r), srgb_from_linear(linear.g), srgb_from_linear(linear.b),
            opaque ? 1 : color.a * value};
  }
};

/// The pixel that holds a point of a repeating image.
glm::ivec2 pixel_at(Vec2 uv, glm::ivec2 size) {
  const auto wrap = [](double t) { return t == 1 ? t : t - std::floor(t); };
  return min(glm::ivec2(Vec2(wrap(uv.x), wrap(uv.y)) * Vec2(size)), size - 1);
}

/// The paper at the paint's size. An image of another size is filtered bilinearly.
Bitmap draw(const Paper& paper, int width, int height, const Context& context) {
  if (!paper.image) return plain_bitmap(width, height, paper.tinted(1));
  std::array<Vec4f, 256> tints;
  for (size_t i = 0; i < tints.size(); ++i) {
    const Color color = paper.tinted(i / 255.0);
    tints[i] = Vec4(color.r, color.g, color.b, color.a) * 255.0;
  }
  const Bitmap& image = paper.image->pixels;
  const glm::ivec2 last(image.width - 1, image.height - 1);
  const Vec2 scale = Vec2(image.width, image.height) / Vec2(width, height);
  const auto tinted = [&](int x, int y) {
    const uint8_t* pixel = image.pixel(x, y);
    return Vec4f(tints[pixel[0]].r, tints[pixel[1]].g, tints[pixel[2]].b, tints[pixel[3]].a);
  };
  std::vector<uint8_t> rgba(size_t{4} * width * height);
  context.parallel_each(height, 32, [&](size_t y) {
    for (int x = 0; x < width; ++x) {
      const Vec2 at = clamp((Vec2(x, y) + 0.5) * scale - 0.5, Vec2(0), Vec2(last));
      const glm::ivec2 low(at), high = min(low + 1, last);
      const Vec2f part = at - Vec2(low);
      const Vec4f value = mix(mix(tinted(low.x, low.y), tinted(high.x, low.y), part.x),
                              mix(tinted(low.x, high.y), tinted(high.x, high.y), part.x), part.y);
      for (int c = 0; c < 4; ++c) rgba[4 * (y * width + x) + c] = std::lround(value[c]);
    }
  });
  return {width, height, std::move(rgba)};
}

}  // namespace

struct Painting::Shared {
  TiledImage paint;
  std::mutex mutex;
  std::vector<std::pair<Paper, std::shared_ptr<const Image>>> flattened;
};

Painting::Painting(TiledImage paint) : shared_(std::make_shared<Shared>(std::move(paint))) {}

const TiledImage& Painting::paint() const { return shared_->paint; }

std::shared_ptr<const Image> Painting::flattened(const Material& material,
                                                 const Context& context) const {
  check_paintable(material);
  const Paper paper(material);
  {
    const std::scoped_lock lock(shared_->mutex);
    for (const auto& [known, image] : shared_->flattened) {
      if (known == paper) return image;
    }
  }
  // Not under the lock: a thread that waits for a parallel loop may take up a task that calls this.
  Bitmap ground = draw(paper, paint().width(), paint().height(), context);
  auto image = std::make_shared<const Image>(
      Image{.name = "paint", .pixels = flatten(paint(), std::move(ground), context)});
  const std::scoped_lock lock(shared_->mutex);
  shared_->flattened.emplace_back(paper, image);
  return image;
}

Material Painting::applied_to(Material paper, const Context& context) const {
  if (paint().blank()) return paper;
  paper.color_texture.image = flattened(paper, context);
  paper.color = Vec4(1);
  if (paper.alpha_mode == AlphaMode::Blend && paper.color_texture.image->pixels.opaque()) {
    paper.alpha_mode = AlphaMode::Opaque;
  }
  return paper;
}

double Painting::opacity_at(const Material& material, Vec2 uv) const {
  const Paper paper(material);
  if (paper.opaque) return 1;
  double below = paper.color.a;
  if (paper.image && !paper.image->pixels.rgba.empty()) {
    const Bitmap& image = paper.image->pixels;
    const glm::ivec2 at = pixel_at(uv, {image.width, image.height});
    below *= image.pixel(at.x, at.y)[3] / 255.0;
  }
  const glm::ivec2 at = pixel_at(uv, {paint().width(), paint().height()});
  return below + (1 - below) * paint().texel(at.x, at.y).a;
}

size_t Painting::bytes_beyond(const Painting& other) const {
  if (!shared_ || shared_ == other.shared_) return 0;
  const TiledImage& ours = paint();
  const bool same_size =
      other && other.paint().width() == ours.width() && other.paint().height() == ours.height();
  // A fill makes one tile stand for all.
  std::set<const Tile*> tiles;
  ours.for_each_changed_tile(same_size ? other.paint() : TiledImage(ours.width(), ours.height()),
                             [&](size_t index) { tiles.insert(ours.tile(index)); });
  tiles.erase(nullptr);
  const std::scoped_lock lock(shared_->mutex);
  size_t bytes = tiles.size() * sizeof(Tile);
  for (const auto& [paper, image] : shared_->flattened) bytes += image->pixels.rgba.size();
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

void check_paintable(const Material& paper) {
  const Texture& texture = paper.color_texture;
  if (!texture) return;
  if (texture.uv_set != 0 || texture.offset != Vec2(0) || texture.rotation != 0 ||
      texture.scale != Vec2(1)) {
    fail(
        "paint cannot lie over material \"{}\", whose colour texture is moved, tiled or on "
        "another UV set",
        paper.name);
  }
  if (texture.image->pixels.rgba.empty()) {
    fail("material \"{}\" got its colour texture after it was painted; set the texture first",
         paper.name);
  }
}

}  // namespace moulage
