#pragma once

#include <string>
#include <vector>

#include "moulage/render/gpu_paint.h"
#include "moulage/render/program.h"
#include "moulage/render/textures.h"

namespace moulage::render {

/// A material with its textures on the GPU.
class GpuMaterial {
 public:
  /// `paint` lies over it.
  GpuMaterial(Material material, Textures& textures, const PaintTextures& paint = {},
              const std::string& vertex_macros = "");

  /// Sets its uniforms in a program that was compiled with its macros.
  void bind(Program& program) const;

  Material values;
  std::string macros;        ///< For surface.glsl and pbr.glsl
  std::string alpha_macros;  ///< Those that decide where it is solid, for passes without colour

 private:
  struct Map {
    const char* sampler_name;
    const char* transform_name;
    GpuTexture texture;
    Mat3 transform;
  };
  std::vector<Map> maps_;
  PaintTextures paint_;
  GLuint paint_sampler_ = 0;
};

}  // namespace moulage::render
