// Prefiltered as in Karis, "Real Shading in Unreal Engine 4" (2013).
#include "moulage/render/studio.h"

#include <vector>

#include "moulage/core/math.h"

namespace moulage::render {
namespace {

constexpr int levels = 5;
constexpr int finest_width = 512;

using Panorama = std::vector<Vec3f>;  ///< Twice as wide as tall

Vec3f direction(float yaw, float pitch) {
  return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

/// Where a texel looks. The middle of the panorama is −Z.
Vec3f direction_of_texel(size_t texel, int width) {
  const Vec2f angles = (Vec2f(texel % width, texel / width) + 0.5f) * float(2 * pi / width);
  return direction(-angles.x, float(pi / 2) - angles.y);
}

struct Softbox {
  Vec3f toward;
  Vec2f half_size;  ///< At unit distance
  Vec3f radiance;
};

Vec3f radiance(const Vec3f& ray) {
  static const Softbox softboxes[] = {
      {direction(-0.85f, 0.66f), {0.36f, 0.3f}, {1.6f, 1.55f, 1.45f}},  // About the key light
      {direction(1.15f, 0.3f), {0.26f, 0.42f}, {1.25f, 1.35f, 1.55f}},  // Fill
      {direction(0, 0.05f), {0.5f, 0.32f}, {0.6f, 0.62f, 0.66f}},  // Keeps paint that faces us true
      {direction(2.6f, 0.55f), {0.14f, 0.5f}, {2.4f, 2.4f, 2.5f}},  // Rims
      {direction(-2.3f, 0.35f), {0.1f, 0.42f}, {2.f, 2.f, 2.1f}},
  };
  const float floor = glm::mix(0.3f, 0.17f, glm::smoothstep(-0.7f, -0.1f, ray.y));
  const float wall = glm::mix(0.38f, 0.2f, glm::smoothstep(0.f, 0.6f, ray.y));
  Vec3f sum =
      Vec3f(0.98f, 0.99f, 1.04f) * glm::mix(floor, wall, glm::smoothstep(-0.02f, 0.02f, ray.y));
  for (const Softbox& box : softboxes) {
    const float along = dot(ray, box.toward);
    if (along < 0.5f) continue;
    const Vec3f right = normalize(cross(Vec3f(0, 1, 0), box.toward));
    const Vec2f place = Vec2f(dot(ray, right), dot(ray, cross(box.toward, right))) / along;
    const Vec2f inside = smoothstep(0.f, 0.05f, box.half_size - abs(place));
    sum += box.radiance * inside.x * inside.y;
  }
  return sum;
}

Panorama halved(const Panorama& fine, int fine_width) {
  Panorama coarse(fine.size() / 4, Vec3f(0));
  for (size_t i = 0; i < fine.size(); ++i) {
    coarse[i / fine_width / 2 * (fine_width / 2) + i % fine_width / 2] += fine[i] / 4.f;
  }
  return coarse;
}

/// The source as GGX reflects it when seen head on. At roughness 1 that is a cosine lobe.
Panorama blurred(const Panorama& source, int source_width, int width, float roughness,
                 const Context& context) {
  std::vector<Vec4f> rays;  // With the solid angle of each, up to a factor
  for (size_t i = 0; i < source.size(); ++i) {
    const Vec3f ray = direction_of_texel(i, source_width);
    rays.emplace_back(ray, std::hypot(ray.x, ray.z));
  }
  const float alpha_squared = std::pow(roughness, 4.f);
  Panorama result(size_t(width) * width / 2);
  context.parallel_each(result.size(), 256, [&](size_t texel) {
    const Vec3f normal = direction_of_texel(texel, width);
    Vec4f sum(0);
    for (size_t i = 0; i < rays.size(); ++i) {
      const float cosine = dot(normal, Vec3f(rays[i]));
      if (cosine <= 0) continue;
      const float spread = (1 + cosine) / 2 * (alpha_squared - 1) + 1;
      sum += Vec4f(source[i], 1) * (cosine * rays[i].w / (spread * spread));
    }
    result[texel] = Vec3f(sum) / sum.w;
  });
  return result;
}

std::vector<Panorama> prefiltered(const Context& context) {
  std::vector<Panorama> result(1, Panorama(finest_width * finest_width / 2));
  context.parallel_each(result[0].size(), 4096, [&](size_t texel) {
    result[0][texel] = radiance(direction_of_texel(texel, finest_width));
  });
  // The lobe of level 1 is about as wide as its texels.
  result.push_back(halved(result[0], finest_width));
  const Panorama source = halved(halved(result[1], finest_width / 2), finest_width / 4);
  for (int level = 2; level < levels; ++level) {
    const float roughness = std::pow(float(level) / (levels - 1), 1.6f);
    result.push_back(blurred(source, finest_width / 8, finest_width >> level, roughness, context));
  }
  return result;
}

}  // namespace

gl::Texture make_studio(const Context& context) {
  static const std::vector<Panorama> panoramas = prefiltered(context);
  gl::Texture texture;
  glBindTexture(GL_TEXTURE_2D, texture);
  for (int level = 0; level < levels; ++level) {
    const int width = finest_width >> level;
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, width, width / 2, 0, GL_RGB, GL_FLOAT,
                 panoramas[level].data());
  }
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels - 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

}  // namespace moulage::render
