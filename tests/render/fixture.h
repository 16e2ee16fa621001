#pragma once

#include <algorithm>
#include <functional>

#include "moulage/mesh/primitives.h"
#include "moulage/render/picture.h"
#include "tests/support/support.h"

namespace moulage::test {

using Rgba = glm::ivec4;

inline constexpr int side = 40;

/// A parallel view from +Z of the square from −1 to 1, over a transparent backdrop.
inline PictureOptions front_view(const std::string& shader) {
  PictureOptions options;
  options.shader = shader;
  options.width = options.height = side;
  options.camera =
      Camera{.position = {0, 0, 4}, .fov = std::atan(0.25) * 360 / pi, .orthographic = true};
  options.background = Color{0, 0, 0, 0};
  options.shadows = false;
  return options;
}

/// Where the middle of one of front_view()'s pixels is in the plane z = 0.
inline Vec3 point_at(int x, int y) {
  return {(2 * x + 1.0) / side - 1, 1 - (2 * y + 1.0) / side, 0};
}

/// A sheet that fills front_view().
inline Object sheet(Material material = {}) {
  return {.geometry = make_grid({2, 2}, 1, 1), .materials = {std::move(material)}};
}

inline Scene scene_of(std::initializer_list<Object> objects) {
  Scene scene;
  for (const Object& object : objects) scene.add(object);
  return scene;
}

inline Bitmap draw(std::initializer_list<Object> objects, const PictureOptions& options) {
  return render_picture(scene_of(objects), options, Context());
}

inline std::shared_ptr<const Image> image_of(int width, int height,
                                             const std::function<Rgba(int x, int y)>& texel) {
  std::vector<uint8_t> rgba(size_t{4} * width * height);
  for (int i = 0; i < std::ssize(rgba); ++i) rgba[i] = texel(i / 4 % width, i / 4 / width)[i % 4];
  return std::make_shared<const Image>(Image{"test", {}, {width, height, std::move(rgba)}});
}

inline std::shared_ptr<const Image> plain_image(Rgba color) {
  return image_of(1, 1, [&](int, int) { return color; });
}

inline Rgba at(const Bitmap& picture, int x = side / 2, int y = side / 2) {
  const uint8_t* pixel = picture.pixel(x, y);
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

/// The pixel for a colour in linear light.
inline Rgba encoded(const Vec3& light, double alpha = 1) {
  const Vec4 srgb(srgb_from_linear(light.r), srgb_from_linear(light.g), srgb_from_linear(light.b),
                  alpha);
  return round(255.0 * min(srgb, 1.0));
}

inline testing::AssertionResult looks_like(Rgba got, Rgba wanted, int tolerance = 1) {
  const Rgba apart = abs(got - wanted);
  if (std::max({apart.r, apart.g, apart.b, apart.a}) <= tolerance)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << text("({}, {}, {}, {}) is not ({}, {}, {}, {})", got.r, got.g, got.b, got.a, wanted.r,
                 wanted.g, wanted.b, wanted.a);
}

/// The area, in pixels, that is covered in a picture with a transparent backdrop.
inline double coverage(const Bitmap& picture) {
  double sum = 0;
  for (size_t i = 3; i < picture.rgba.size(); i += 4) sum += picture.rgba[i] / 255.0;
  return sum;
}

/// The mean difference between the channels of two pictures.
inline double difference(const Bitmap& a, const Bitmap& b) {
  double sum = 0;
  for (size_t i = 0; i < a.rgba.size(); ++i) sum += std::abs(a.rgba[i] - b.rgba[i]);
  return sum / static_cast<double>(a.rgba.size());
}

}  // namespace moulage::test
