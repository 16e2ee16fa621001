#pragma once

#include <memory>
#include <string>

#include "moulage/core/files.h"
#include "moulage/core/math.h"
#include "moulage/image/bitmap.h"

namespace moulage {

/// The file that part of a scene was read from. Only its format knows what is inside.
class Source {
 public:
  virtual ~Source() = default;
};

/// Where a thing stood in its file, so that what we do not model can be written back as it came.
struct Origin {
  std::shared_ptr<const Source> source;  ///< Null for what was made here
  int index = -1;

  bool operator==(const Origin&) const = default;
};

/// An image as a file held it, which is decoded only on demand, or else as pixels.
struct Image {
  std::string name;
  Bytes encoded;
  Bitmap pixels;
};

enum class Wrap { Repeat, Clamp, Mirror };

struct Texture {
  std::shared_ptr<const Image> image;  ///< Null for no texture
  int uv_set = 0;
  Vec2 offset{0};       ///< Offset, rotation and scale are KHR_texture_transform's
  double rotation = 0;  ///< Radians
  Vec2 scale{1};
  Wrap wrap_u = Wrap::Repeat;
  Wrap wrap_v = Wrap::Repeat;
  bool nearest = false;  ///< Magnified texels stay square

  explicit operator bool() const { return image != nullptr; }
  bool operator==(const Texture&) const = default;
};

enum class AlphaMode { Opaque, Mask, Blend };

/// glTF's metallic-roughness material, with the defaults of plain grey clay. Colours are linear.
struct Material {
  std::string name;
  Vec4 color{0.6, 0.6, 0.6, 1};
  double metallic = 0;
  double roughness = 0.6;
  Vec3 emissive{0};
  Texture color_texture;
  Texture metallic_roughness_texture;
  Texture normal_texture;
  Texture occlusion_texture;
  Texture emissive_texture;
  double normal_scale = 1;
  double occlusion_strength = 1;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  double alpha_cutoff = 0.5;
  bool double_sided = false;
  bool unlit = false;
  Origin origin;

  bool operator==(const Material&) const = default;
};

}  // namespace moulage
