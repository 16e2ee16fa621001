#include "moulage/render/textures.h"

#include <algorithm>
#include <array>

#include "moulage/core/color.h"
#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"

namespace moulage::render {
namespace {

GLint wrap_mode(Wrap wrap) {
  if (wrap == Wrap::Clamp) return GL_CLAMP_TO_EDGE;
  return wrap == Wrap::Mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

/// Multiplies colour by alpha, in linear light.
void premultiply(Bitmap& bitmap) {
  static const auto products = [] {
    std::vector<std::array<uint8_t, 256>> table(256);
    for (int value = 0; value < 256; ++value) {
      const double linear = linear_from_srgb(value / 255.0);
      for (int alpha = 0; alpha < 256; ++alpha) {
        table[alpha][value] = std::lround(255 * srgb_from_linear(linear * alpha / 255));
      }
    }
    return table;
  }();
  std::vector<uint8_t>& rgba = bitmap.rgba.edit();
  for (size_t i = 0; i < rgba.size(); i += 4) {
    for (size_t k = i; k < i + 3; ++k) rgba[k] = products[rgba[i + 3]][rgba[k]];
  }
}

}  // namespace

GpuTexture Textures::request(const Texture& texture, Texels texels) {
  Entry& entry = entries_[{texture.image, texels}];
  entry.requested = true;
  return {entry.texture, sampler(texture)};
}

GLuint Textures::sampler(const Texture& texture) {
  const auto [found, is_new] =
      samplers_.try_emplace({texture.wrap_u, texture.wrap_v, texture.nearest});
  const GLuint sampler = found->second;
  if (is_new) {
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap_mode(texture.wrap_u));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap_mode(texture.wrap_v));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture.nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }
  return sampler;
}

void Textures::upload(const Context& context) {
  std::erase_if(entries_, [](const auto& entry) { return !entry.second.requested; });
  std::vector<decltype(entries_)::value_type*> fresh;
  for (auto& entry : entries_) {
    entry.second.requested = false;
    if (!entry.second.uploaded) fresh.push_back(&entry);
  }

  // A few at a time, so that the decoded copies of a large scene's images are never all in memory.
  const size_t batch = size_t{2} * context.threads();
  for (size_t first = 0; first < fresh.size(); first += batch) {
    std::vector<Bitmap> bitmaps(std::min(batch, fresh.size() - first));
    context.parallel_each(bitmaps.size(), 1, [&](size_t i) {
      const auto& [image, texels] = fresh[first + i]->first;
      bitmaps[i] = decode_image(*image);
      if (texels == Texels::ColorWithAlpha && !bitmaps[i].opaque()) premultiply(bitmaps[i]);
    });
    for (size_t i = 0; i < bitmaps.size(); ++i) {
      auto& [key, entry] = *fresh[first + i];
      glBindTexture(GL_TEXTURE_2D, entry.texture);
      glTexImage2D(GL_TEXTURE_2D, 0, key.second == Texels::Data ? GL_RGBA8 : GL_SRGB8_ALPHA8,
                   bitmaps[i].width, bitmaps[i].height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   bitmaps[i].rgba.data());
      glGenerateMipmap(GL_TEXTURE_2D);
      at_place(text("image \"{}\"", key.first->name), gl::check_errors);
      entry.uploaded = true;
    }
  }
}

}  // namespace moulage::render
