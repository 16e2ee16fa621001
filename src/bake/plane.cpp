#include "moulage/bake/plane.h"

#include <algorithm>
#include <cstring>

#include "moulage/bake/frames.h"
#include "moulage/image/padding.h"
#include "moulage/image/srgb_table.h"

namespace moulage::bake {
namespace {

/// A little over a half, so that a flat normal's 127.5 is 128 throughout, and not speckled.
constexpr float rounding = 0.55F;

bool is_normal(Map map) { return map == Map::Normal || map == Map::ObjectNormal; }

/// What is left where nothing is baked or padded.
std::array<uint8_t, 4> background_of(Map map, bool low_bytes) {
  const uint8_t half = low_bytes ? 0 : 128;
  if (is_normal(map)) return {half, half, 255, 255};
  if (map == Map::Curvature || map == Map::Height) return {half, half, half, 255};
  if (is_grey(map)) return {255, 255, 255, 255};
  return {0, 0, 0, 255};
}

std::vector<uint8_t> filled(size_t count, std::array<uint8_t, 4> pixel) {
  std::vector<uint8_t> bytes(4 * count);
  uint8_t* to = bytes.data();
  for (size_t i = 0; i < count; ++i) std::memcpy(to + 4 * i, pixel.data(), 4);
  return bytes;
}

}  // namespace

Plane::Plane(Map kind, int size, bool sixteen_bits) : map(kind), size_(size) {
  const size_t count = static_cast<size_t>(size) * size;
  if (is_grey(map)) numbers_.resize(count);
  high_bytes_ = filled(count, background_of(map, false));
  if (sixteen_bits) low_bytes_ = filled(count, background_of(map, true));
}

inline void Plane::put(size_t texel, const Vec4f& value) {
  const Vec4f share = min(max(Vec4f(0), value), 1.0F);  // In this order, NaN becomes 0.
  const auto write = [texel](std::vector<uint8_t>& to, const glm::ivec4& bytes) {
    const glm::vec<4, uint8_t> pixel(bytes);
    std::memcpy(&to[4 * texel], &pixel, 4);
  };
  if (low_bytes_.empty()) return write(high_bytes_, share * 255.0F + rounding);
  const glm::ivec4 whole = share * 65535.0F + rounding;
  write(high_bytes_, whole >> 8);
  write(low_bytes_, whole & 255);
}

void Plane::set(std::span<const size_t> texels, int samples, const Values& values) {
  const int count = static_cast<int>(texels.size());
  if (is_normal(map) && samples == 1) {
    for (int i = 0; i < count; ++i) put(texels[i], {values.xyz[i] * 0.5F + 0.5F, 1});
    return;
  }
  for (int i = 0; i < count; ++i) {
    Vec4f mean(0);
    for (int k = i * samples; k < (i + 1) * samples; ++k) {
      mean += Vec4f(values.xyz[k], values.alpha[k]) / static_cast<float>(samples);
    }
    if (is_grey(map)) {
      numbers_[texels[i]] = mean.x;
    } else if (is_normal(map)) {
      put(texels[i], {unit(mean) * 0.5F + 0.5F, 1});
    } else if (map == Map::MetallicRoughness) {
      put(texels[i], mean);
    } else {
      put(texels[i], {srgb_of(mean.r), srgb_of(mean.g), srgb_of(mean.b), mean.a});
    }
  }
}

void Plane::denoise(std::span<const Guide> guides, std::span<const uint32_t> charts,
                    const Context& context) {
  constexpr int least_agreement = 127 * 127 * 8 / 10;  // Within about 35°
  std::vector<float> result(numbers_.size());
  context.parallel_each(size_, 16, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < size_; ++x) {
      const size_t own = row * size_ + x;
      if (charts[own] == no_index) continue;
      float sum = 0, count = 0;
      for (int j = std::max(y - 1, 0); j <= std::min(y + 1, size_ - 1); ++j) {
        for (int i = std::max(x - 1, 0); i <= std::min(x + 1, size_ - 1); ++i) {
          const size_t other = static_cast<size_t>(j) * size_ + i;
          int agreement = 0;
          for (size_t k = 0; k < 3; ++k) {
            agreement += (guides[own].normal[k] - 128) * (guides[other].normal[k] - 128);
          }
          const bool agrees = agreement > least_agreement;
          const float weight = agrees && charts[other] == charts[own] ? 1 : 0;
          sum += weight * numbers_[other];
          count += weight;
        }
      }
      result[own] = sum / count;
    }
  });
  numbers_ = std::move(result);
}

float Plane::extent() const {
  float most = 0;
  for (const float number : numbers_) most = std::max(most, std::abs(number));
  return most;
}

Picture Plane::finish(FunctionRef<float(float)> shade, std::span<const uint8_t> covered,
                      std::optional<int> padding, const Context& context) && {
  context.parallel_each(numbers_.size(), 1 << 15, [&](size_t texel) {
    if (covered[texel]) put(texel, {Vec3f(shade(numbers_[texel])), 1});
  });
  numbers_ = std::vector<float>();
  const auto padded = [&](std::vector<uint8_t>& bytes) {
    if (bytes.empty()) return Bitmap();
    Bitmap bitmap{size_, size_, std::move(bytes)};
    pad_islands(bitmap, covered, context, padding.value_or(2 * size_));
    return bitmap;
  };
  return {map, padded(high_bytes_), padded(low_bytes_)};
}

}  // namespace moulage::bake
