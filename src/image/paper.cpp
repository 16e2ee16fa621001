#include "moulage/image/paper.h"

#include "moulage/image/flatten.h"

namespace moulage {
namespace {

/// What a pixel becomes whose channels all have that value.
Vec4 tinted(const Paper& paper, double value) {
  Vec4 result = paper.factor * value;
  if (paper.reading == Paper::Reading::Color) {
    const double linear = linear_from_srgb(value);
    for (int c = 0; c < 3; ++c) result[c] = srgb_from_linear(paper.factor[c] * linear);
  }
  if (paper.opaque) result.a = 1;
  return result;
}

/// The channel of the paper's image that gives one of the result.
int source_channel(const Paper& paper, int channel) {
  using enum Paper::Reading;
  return paper.reading == Green ? 1 : paper.reading == Blue ? 2 : channel;
}

}  // namespace

glm::ivec2 pixel_at(Vec2 uv, glm::ivec2 size) {
  const auto wrap = [](double t) { return t == 1 ? t : std::isfinite(t) ? t - std::floor(t) : 0; };
  return min(glm::ivec2(Vec2(wrap(uv.x), wrap(uv.y)) * Vec2(size)), size - 1);
}

Color Paper::at(Vec2 uv) const {
  Vec4 result = tinted(*this, 1);
  if (!image.rgba.empty()) {
    const glm::ivec2 place = pixel_at(uv, {image.width, image.height});
    const uint8_t* pixel = image.pixel(place.x, place.y);
    for (int c = 0; c < 4; ++c) {
      result[c] = tinted(*this, pixel[source_channel(*this, c)] / 255.0)[c];
    }
  }
  return {result.r, result.g, result.b, result.a};
}

Bitmap Paper::drawn(glm::ivec2 size, const Context& context) const {
  if (image.rgba.empty()) return plain_bitmap(size.x, size.y, at({}));
  const PaperPress press(*this, size);
  std::vector<uint8_t> rgba(size_t{4} * size.x * size.y);
  context.parallel_each(size.y, 32, [&](size_t y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::ivec4 value(press.texel(x, int(y)) + 0.5F);
      for (int c = 0; c < 4; ++c) rgba[4 * (y * size.x + x) + c] = value[c];
    }
  });
  return {size.x, size.y, std::move(rgba)};
}

PaperPress::PaperPress(Paper paper, glm::ivec2 size)
    : paper_(std::move(paper)), scale_(Vec2(paper_.image.width, paper_.image.height) / Vec2(size)) {
  const bool is_plain = paper_.image.rgba.empty();
  for (int i = is_plain ? 255 : 0; i < 256; ++i) {
    tints_.emplace_back(tinted(paper_, i / 255.0) * 255.0);
  }
  if (!is_plain) return;
  TiledImage one(1, 1);
  one.fill(paper_.at({}));
  plain_ = one.blank() ? std::make_shared<Tile>() : one.shared_tile(0);
}

Vec4f PaperPress::texel(int x, int y) const {
  if (plain_) return tints_[0];
  const Bitmap& image = paper_.image;
  const auto read = [&](int column, int row) {
    const uint8_t* pixel = image.pixel(column, row);
    Vec4f result;
    for (int c = 0; c < 4; ++c) result[c] = tints_[pixel[source_channel(paper_, c)]][c];
    return result;
  };
  const glm::ivec2 last(image.width - 1, image.height - 1);
  if (scale_ == Vec2(1)) return read(std::min(x, last.x), std::min(y, last.y));
  const Vec2 at = clamp((Vec2(x, y) + 0.5) * scale_ - 0.5, Vec2(0), Vec2(last));
  const glm::ivec2 low(at), high = min(low + 1, last);
  const Vec2f part = at - Vec2(low);
  return mix(mix(read(low.x, low.y), read(high.x, low.y), part.x),
             mix(read(low.x, high.y), read(high.x, high.y), part.x), part.y);
}

std::shared_ptr<const Tile> PaperPress::tile(glm::ivec2 origin) const {
  if (plain_) return plain_;
  auto result = std::make_shared<Tile>();
  for (int at = 0; at < Tile::area; ++at) {
    const Vec4f value = texel(origin.x + at % Tile::side, origin.y + at / Tile::side);
    const glm::ivec4 wide(Vec4f(Vec3f(value) * (value.a / 255), value.a) * 257.0F + 0.5F);
    for (int c = 0; c < 4; ++c) result->planes[c][at] = std::min<int>(wide[c], Tile::full);
  }
  return result;
}

}  // namespace moulage
