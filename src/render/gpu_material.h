#pragma once

#include <string>
#include <vector>

#include "moulage/render/program.h"
#include "moulage/render/textures.h"

namespace moulage::render {

/// A material with its textures on the GPU.
class GpuMaterial {
 public:
  GpuMaterial(Material material, Textures& textures);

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
};

}  // namespace moulage::render
