#include "moulage/formats/common/importing.h"

#include <algorithm>
#include <array>

#include "moulage/core/color.h"
#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/side_files.h"

namespace moulage::formats {

Scene scene_of(const std::filesystem::path& path, Mesh mesh, std::vector<Material> materials,
               Origin origin) {
  if (materials.empty() && mesh.find(attribute::color)) materials.push_back({.color = Vec4(1)});
  Scene scene;
  scene.add({.name = path.stem().string(),
             .geometry = std::move(mesh),
             .materials = std::move(materials),
             .origin = std::move(origin)});
  return scene;
}

Vec3f stored_normal(const Vec3& normal) {
  const double squared = length_squared(normal);
  if (!std::isfinite(squared)) return Vec3f(0);
  // Leaving unit vectors alone makes a round trip exact.
  return std::abs(squared - 1) < 1e-6 ? normal : normalized(normal);
}

Vec2f stored_uv(const Vec2& uv) {
  const Vec2f stored(uv.x, 1 - uv.y);
  if (!std::isfinite(stored.x) || !std::isfinite(stored.y)) {
    fail("the texture coordinate ({}, {}) is out of range", uv.x, uv.y);
  }
  return stored;
}

Attribute color_attribute(std::vector<float> rgba, Domain domain, const Context& context) {
  const size_t count = rgba.size() / 4;
  float brightest = 0;
  for (size_t i = 0; i < rgba.size(); ++i) {
    if (i % 4 != 3) brightest = std::max(brightest, rgba[i]);
  }
  const float full = brightest >= 2 ? 255 : 1;
  bool opaque = true;
  for (size_t i = 0; i < count; ++i) {
    float& alpha = rgba[4 * i + 3];
    alpha = alpha >= 0 ? std::min(1.0f, alpha > 1 ? alpha / 255 : alpha) : 0;
    opaque &= alpha == 1;
  }

  std::array<float, 256> from_byte{};  // Most files hold bytes, and pow() is slow.
  for (int byte = 0; byte < 256; ++byte) from_byte[byte] = linear_from_srgb(byte / 255.0);
  const auto linear = [&](float value) -> float {
    const float srgb = value > 0 ? std::min(1.0f, value / full) : 0;
    const int byte = static_cast<int>(std::lrint(srgb * 255));
    return std::abs(srgb * 255 - byte) < 2e-4f ? from_byte[byte] : linear_from_srgb(srgb);
  };
  const int width = opaque ? 3 : 4;
  std::vector<float> values(width * count);
  context.parallel_each(count, 1 << 14, [&](size_t i) {
    for (int channel = 0; channel < 3; ++channel) {
      values[width * i + channel] = linear(rgba[4 * i + channel]);
    }
    if (!opaque) values[4 * i + 3] = rgba[4 * i + 3];
  });
  return {std::string(attribute::color), domain, width, std::move(values)};
}

Bytes find_side_file(const std::filesystem::path& model, std::string_view name) {
  try {
    return read_side_file(model, name);
  } catch (const Error& as_named) {
    try {
      return read_side_file(model, name.substr(file_name_start(name)));
    } catch (const Error&) {
      throw as_named;
    }
  }
}

std::shared_ptr<const Image> read_texture(const std::filesystem::path& model,
                                          std::string_view folder, std::string_view name,
                                          const Context& context) {
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  try {
    const Bytes encoded = find_side_file(model, text("{}{}", folder, name));
    if (image_mime_type(encoded).empty()) fail("\"{}\" is not a PNG, JPEG or WebP image", name);
    const std::filesystem::path file_name = name.substr(file_name_start(name));
    return std::make_shared<const Image>(file_name.stem().string(), encoded);
  } catch (const Error& error) {
    context.warn(text("{}: a texture is left out: {}", model.string(), error.what()));
    return nullptr;
  }
}

}  // namespace moulage::formats
