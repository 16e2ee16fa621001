#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/color.h"
#include "moulage/scene/material.h"

namespace moulage {

/// What a shader takes an image for.
enum class ImageRole { None, Colors, Heights, Ball, Panorama };

/// A way to draw surfaces.
struct Shader {
  std::string_view name;
  std::string_view file;  ///< In shaders/; empty for a user's own
  ImageRole image = ImageRole::None;
};

/// The built-in shaders, the default first.
[[nodiscard]] std::vector<std::string> shader_names();

/// The shader of that name, in any letter case. Text with a dot or a slash is the path of a user's
/// GLSL file. Throws an Error that suggests the nearest name.
[[nodiscard]] Shader find_shader(const std::string& name_or_path);

enum class PhongTerm { All, Ambient, Diffuse, Specular };

/// The coefficients of `diffuse`, `phong`, `bump` and `displacement`.
struct Phong {
  double ambient = 0.08;  ///< ka is this times the surface's colour
  double diffuse = 1;     ///< kd is this times the surface's colour
  double specular = 0.3;  ///< ks
  double shininess = 64;  ///< p
  /// I. By default I ÷ d² is 0.9 at the middle of the scene.
  std::optional<double> intensity;
  PhongTerm term = PhongTerm::All;
};

/// How a scene is drawn, in a picture or in the editor.
struct Look {
  std::string shader = "pbr";  ///< One of shader_names(), or the path of a GLSL file
  /// The colours of `texture`, the heights of `bump` and `displacement`, the lit sphere of `matcap`
  /// or the panorama of `mirror`. Null: a generated one.
  std::shared_ptr<const Image> image;
  /// How far white stands above black in a height image, in each object's own units. By default it
  /// is a fiftieth of the longest side of the object's box.
  std::optional<double> relief;
  /// Where the point light or `pbr`'s key light stands. By default it is over the viewer's left
  /// shoulder.
  std::optional<Vec3> light;
  Phong phong;
  double exposure = 0;  ///< Stops by which `pbr` is brightened
  bool shadows = true;  ///< Whether `pbr` has shadows and ambient occlusion
  bool edges = false;   ///< Draws the wireframe over the surfaces

  /// A plain backdrop, which may be transparent, in place of the sky.
  std::optional<Color> background;
  std::optional<bool> grid;  ///< By default the sky has a grid and a plain backdrop has none
};

}  // namespace moulage
