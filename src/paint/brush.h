#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/color.h"

namespace moulage::paint {

/// A round brush. The defaults are those of `ink`.
struct Brush {
  Color color;
  double radius = 8;       ///< At full pressure, in the unit of the surface that is painted
  double hardness = 1;     ///< The share of the radius that is solid; the rest fades out
  double flow = 1;         ///< How much the middle of one dab covers
  double opacity = 1;      ///< The most that one stroke covers, however often it passes
  double spacing = 0.125;  ///< Between dabs, in radii
  bool builds_up = false;  ///< Dabs add to each other; otherwise a texel keeps its strongest
  bool erases = false;
  bool pressure_sets_size = true;  ///< Otherwise it sets the flow

  [[nodiscard]] double radius_at(double pressure) const {
    return pressure_sets_size ? radius * std::max(0.1, pressure) : radius;
  }
  [[nodiscard]] double flow_at(double pressure) const {
    return pressure_sets_size && pressure > 0 ? flow : flow * pressure;
  }
};

[[nodiscard]] const std::vector<std::string>& brush_names();

/// Throws an Error that suggests the nearest name.
[[nodiscard]] Brush brush_named(std::string_view name);

}  // namespace moulage::paint
