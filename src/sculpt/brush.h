#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "moulage/core/math.h"
#include "moulage/image/bitmap.h"
#include "moulage/stroke/symmetry.h"

namespace moulage::sculpt {

/// docs/sculpting.md gives each one's formula.
enum class Brush {
  Draw,
  Inflate,
  Flatten,
  Clay,
  Smooth,
  Pinch,
  Crease,
  Grab,
  Mask,
  ClayStrips,
  Scrape,
  Fill,
  SnakeHook,
  SmoothVolume,
};

/// In the order of Brush.
inline constexpr std::array<std::string_view, 14> brush_names{
    "draw", "inflate", "flatten",     "clay",   "smooth", "pinch",      "crease",
    "grab", "mask",    "clay_strips", "scrape", "fill",   "snake_hook", "smooth_volume"};

/// An image that multiplies a dab's weights. It spans the brush's diameter.
struct Alpha {
  /// Each pixel counts by its brightness times its opacity.
  explicit Alpha(const Bitmap& image);

  int width = 0;
  int height = 0;
  std::vector<double> values;  ///< 0…1, row by row from the top
};

/// What stays the same through a stroke.
struct BrushSettings {
  Brush brush = Brush::Draw;
  bool invert = false;
  Symmetry symmetry;
  bool front_faces_only = false;  ///< Spare what faces away from the viewer
  bool connected_only = false;    ///< Spare what is not joined, under the brush, to its centre
  std::shared_ptr<const Alpha> alpha;
};

/// One touch of the brush, in world space.
struct Dab {
  Vec3 center{0};
  double radius = 1;
  double strength = 0.5;  ///< With pressure applied
  double detail = 0;      ///< The longest edge to leave under the brush; 0 keeps the topology
  Vec3 travel{0};         ///< From the dab before; `snake_hook` pulls by it
  Vec3 toward_viewer{0};  ///< Zero: along the surface's normal at the centre
  Vec3 up{0, 1, 0};       ///< Where the top of an alpha points
};

}  // namespace moulage::sculpt
