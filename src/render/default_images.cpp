#include "moulage/render/default_images.h"

#include <algorithm>

#include "moulage/core/color.h"

namespace moulage::render {
namespace {

/// An image of the sRGB colour that `paint` gives for each UV.
std::shared_ptr<const Image> generate(const char* name, int side, Vec3 (*paint)(Vec2)) {
  std::vector<uint8_t> rgba;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Vec3 color = clamp(paint((Vec2(x, y) + 0.5) / double(side)), 0.0, 1.0);
      for (int k = 0; k < 4; ++k) rgba.push_back(k < 3 ? std::lround(255 * color[k]) : 255);
    }
  }
  return std::make_shared<const Image>(Image{name, {}, {side, side, std::move(rgba)}});
}

template <Vec3 (*Paint)(Vec2)>
std::shared_ptr<const Image> generated_once(const char* name, int side) {
  static const auto image = generate(name, side, Paint);
  return image;
}

/// Squares that redden with u and turn blue with v, so that stretches and flips show.
Vec3 checker(Vec2 uv) {
  const Vec2 cell = floor(uv * 8.0);
  if (static_cast<int>(cell.x + cell.y) % 2 == 0) return {0.95, 0.93, 0.88};
  return {0.15 + 0.1 * cell.x, 0.5 - 0.02 * cell.x, 0.2 + 0.08 * cell.y};
}

/// Rounded studs in staggered rows, which tile.
Vec3 studs(Vec2 uv) {
  const Vec2 place = uv * 12.0;
  const double apart =
      std::min(length(fract(place) - 0.5), length(fract(place + 0.5) - 0.5)) / 0.36;
  return Vec3(1 - glm::smoothstep(0.1, 1.0, apart));
}

/// A ball of warm clay under a high key light, with a cool fill and a rim to show its form.
Vec3 clay(Vec2 uv) {
  const Vec2 across = Vec2(2 * uv.x - 1, 1 - 2 * uv.y);
  const Vec3 normal = normalized({across, std::sqrt(std::max(0.0, 1 - dot(across, across)))});
  const auto facing = [&](Vec3 light) { return std::max(0.0, dot(normal, normalized(light))); };
  const Vec3 light = Vec3(0.1, 0.075, 0.07) * (1 + 0.5 * normal.y) +
                     Vec3(1, 0.97, 0.92) * std::pow(facing({-0.45, 0.65, 0.65}), 1.6) +
                     Vec3(0.1, 0.14, 0.2) * facing({0.9, -0.2, 0.3});
  const double gloss = 0.13 * std::pow(facing({-0.25, 0.36, 0.9}), 36) +
                       0.25 * std::pow(facing({0.8, 0.35, -0.5}), 3);
  const Vec3 color = Vec3(0.66, 0.42, 0.3) * light + gloss;
  return {srgb_from_linear(color.r), srgb_from_linear(color.g), srgb_from_linear(color.b)};
}

/// A panorama of a chequered floor under a clear sky and a sun.
Vec3 courtyard(Vec2 uv) {
  const double yaw = 2 * pi * (uv.x - 0.5);
  const double level = std::sin(pi * uv.y);
  const Vec3 ray(level * std::sin(yaw), std::cos(pi * uv.y), -level * std::cos(yaw));
  if (ray.y >= 0) {
    const double from_sun = distance(ray, normalized({-0.2, 0.7, 0.7}));
    return mix(Vec3(0.95, 0.93, 0.9), Vec3(0.2, 0.42, 0.8), std::sqrt(ray.y)) +
           1.2 / (1 + 90 * from_sun * from_sun);
  }
  // Tiles have soft edges, and merge with distance before they are smaller than texels.
  const double wave = std::sin(2.5 * ray.x / ray.y) * std::sin(2.5 * ray.z / ray.y);
  const double tile =
      std::clamp(50 * wave * ray.y * ray.y, -1.0, 1.0) * glm::smoothstep(0.04, 0.25, -ray.y);
  return mix(Vec3(0.2, 0.19, 0.2), Vec3(0.72, 0.68, 0.6), 0.5 + 0.5 * tile);
}

}  // namespace

std::shared_ptr<const Image> default_image(ImageRole role) {
  switch (role) {
    case ImageRole::Colors: return generated_once<checker>("checker", 1024);
    case ImageRole::Heights: return generated_once<studs>("studs", 384);
    case ImageRole::Ball: return generated_once<clay>("clay", 256);
    case ImageRole::Panorama: return generated_once<courtyard>("courtyard", 1024);
    default: return nullptr;
  }
}

}  // namespace moulage::render
