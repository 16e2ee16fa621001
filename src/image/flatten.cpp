#include "moulage/image/flatten.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/image/flatten.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Lays one row of a tile over as many RGBA pixels.
void lay_row_over(const Tile& tile, int row, uint32_t* pixels) {
  const hn::CappedTag<float, 16> real;
  const hn::RebindToSigned<decltype(real)> whole;
  const hn::Rebind<uint16_t, decltype(real)> narrow;
  for (size_t x = 0; x < Tile::side; x += Lanes(real)) {
    auto* at = reinterpret_cast<int32_t*>(pixels + x);
    const auto packed = LoadU(whole, at);
    const auto ground = [&](int channel) {
      return ConvertTo(real, And(ShiftRightSame(packed, 8 * channel), Set(whole, 255)));
    };
    const auto paint = [&](int channel) {
      const auto value = LoadU(narrow, &tile.planes[channel][row * Tile::side + x]);
      return ConvertTo(real, PromoteTo(whole, value)) * Set(real, 1.0F / Tile::full);
    };
    const auto top = Set(real, 255.0F), paint_alpha = paint(3);
    const auto through = ground(3) / top * (Set(real, 1.0F) - paint_alpha);
    const auto alpha = paint_alpha + through;
    const auto per_alpha = Set(real, 1.0F) / Max(alpha, Set(real, 1e-9F));
    auto result = hn::ShiftLeft<24>(NearestInt(alpha * top));
    for (int channel = 0; channel < 3; ++channel) {
      const auto value = (paint(channel) * top + ground(channel) * through) * per_alpha;
      result = Or(result, ShiftLeftSame(NearestInt(Min(value, top)), 8 * channel));
    }
    StoreU(IfThenElse(RebindMask(whole, Gt(alpha, Zero(real))), result, packed), whole, at);
  }
}

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage {
namespace {

/// The mean colour of some pixels, weighted by alpha.
class MeanColor {
 public:
  void add(const uint8_t* pixel) {
    for (int c = 0; c < 3; ++c) sums_[c] += pixel[c] * pixel[3];
    weight_ += pixel[3];
  }
  [[nodiscard]] uint32_t weight() const { return weight_; }
  void write_to(uint8_t* pixel) const {
    for (int c = 0; c < 3; ++c) pixel[c] = (sums_[c] + weight_ / 2) / weight_;
  }

 private:
  uint32_t sums_[3] = {};
  uint32_t weight_ = 0;
};

/// The mean over the pixels from `first` to `last` that are inside the image.
MeanColor mean_color(const uint8_t* rgba, glm::ivec2 size, glm::ivec2 first, glm::ivec2 last) {
  MeanColor mean;
  for (int y = std::max(first.y, 0); y <= std::min(last.y, size.y - 1); ++y) {
    for (int x = std::max(first.x, 0); x <= std::min(last.x, size.x - 1); ++x) {
      const uint8_t* pixel = rgba + 4 * (static_cast<size_t>(y) * size.x + x);
      if (pixel[3] != 0) mean.add(pixel);
    }
  }
  return mean;
}

/// Pull-push (Gortler et al., "The Lumigraph", 1996): a clear pixel takes the colour of its visible
/// neighbours or, with none, of the pixel over it in an image of half the size.
void bleed(uint8_t* rgba, glm::ivec2 size, const Context& context) {
  if (size == glm::ivec2(1)) return;
  const glm::ivec2 half = (size + 1) / 2;
  std::vector<uint8_t> coarse(size_t{4} * half.x * half.y);
  context.parallel_each(half.y, 32, [&](size_t y) {
    for (int x = 0; x < half.x; ++x) {
      const glm::ivec2 first(2 * x, 2 * y);
      const MeanColor mean = mean_color(rgba, size, first, first + 1);
      if (mean.weight() == 0) continue;
      uint8_t* pixel = &coarse[4 * (y * half.x + x)];
      mean.write_to(pixel);
      pixel[3] = (mean.weight() + 3) / 4;
    }
  });
  bleed(coarse.data(), half, context);
  context.parallel_each(size.y, 32, [&](size_t y) {
    for (int x = 0; x < size.x; ++x) {
      uint8_t* pixel = rgba + 4 * (y * size.x + x);
      if (pixel[3] != 0) continue;
      const glm::ivec2 at(x, y);
      if (const MeanColor mean = mean_color(rgba, size, at - 1, at + 1); mean.weight() > 0) {
        mean.write_to(pixel);
      } else {
        std::copy_n(&coarse[4 * (y / 2 * half.x + x / 2)], 3, pixel);
      }
    }
  });
}

}  // namespace

HWY_EXPORT(lay_row_over);

Bitmap plain_bitmap(int width, int height, const Color& color) {
  const glm::vec<4, uint8_t> pixel(round(Vec4(color.r, color.g, color.b, color.a) * 255.0));
  std::vector<uint8_t> rgba(size_t{4} * width * height);
  for (size_t i = 0; i < rgba.size(); i += 4) std::memcpy(&rgba[i], &pixel, 4);
  return {width, height, std::move(rgba)};
}

Bitmap flatten(const TiledImage& paint, Bitmap ground, const Context& context) {
  uint8_t* rgba = ground.rgba.edit().data();
  context.parallel_each(paint.tile_count(), 16, [&](size_t index) {
    const Tile* tile = paint.tile(index);
    if (!tile) return;
    const glm::ivec2 origin = paint.tile_origin(index);
    const size_t bytes = size_t{4} * std::min(Tile::side, ground.width - origin.x);
    std::array<uint32_t, Tile::side> pixels{};
    for (int row = 0; row < std::min(Tile::side, ground.height - origin.y); ++row) {
      uint8_t* at = rgba + 4 * (static_cast<size_t>(origin.y + row) * ground.width + origin.x);
      std::memcpy(pixels.data(), at, bytes);
      HWY_DYNAMIC_DISPATCH(lay_row_over)(*tile, row, pixels.data());
      std::memcpy(at, pixels.data(), bytes);
    }
  });
  bleed_colors(ground, context);
  return ground;
}

void bleed_colors(Bitmap& bitmap, const Context& context) {
  const std::span<const uint8_t> bytes = bitmap.rgba.span();
  bool any_clear = false, any_visible = false;
  for (size_t i = 3; i < bytes.size(); i += 4) (bytes[i] == 0 ? any_clear : any_visible) = true;
  if (any_clear && any_visible) {
    bleed(bitmap.rgba.edit().data(), {bitmap.width, bitmap.height}, context);
  }
}

}  // namespace moulage
#endif
