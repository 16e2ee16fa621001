#pragma once

#include <map>
#include <tuple>

#include "moulage/core/context.h"
#include "moulage/render/gl.h"
#include "moulage/scene/material.h"

namespace moulage::render {

/// What an image's numbers mean.
enum class Texels {
  Data,
  Color,  ///< sRGB, decoded before it is filtered
  /// The same, weighted by alpha so that the colour of clear texels never leaks into the rest
  ColorWithAlpha,
};

struct GpuTexture {
  GLuint texture = 0;
  GLuint sampler = 0;
};

/// Mip-mapped textures, kept for as long as each scene in turn uses their images.
class Textures {
 public:
  /// The names for a texture, which has no texels until upload().
  GpuTexture request(const Texture& texture, Texels texels);
  /// The sampler that wraps and filters as the texture asks.
  GLuint sampler(const Texture& texture);
  /// Decodes the images that are new, side by side, and drops those not requested since last time.
  void upload(const Context& context);

 private:
  struct Entry {
    gl::Texture texture;
    bool requested = false;
    bool uploaded = false;
  };
  std::map<std::pair<std::shared_ptr<const Image>, Texels>, Entry> entries_;
  std::map<std::tuple<Wrap, Wrap, bool>, gl::Sampler> samplers_;
};

}  // namespace moulage::render
