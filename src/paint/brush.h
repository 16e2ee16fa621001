#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/color.h"
#include "moulage/paint/picture.h"
#include "moulage/stroke/curve.h"
#include "moulage/stroke/symmetry.h"

namespace moulage::paint {

enum class Action {
  Paint,
  Smudge,  ///< Each dab lays down what lay under the one before
  Decal,   ///< Each dab lays down the tip, in its own colours
};

/// The defaults are those of `ink`.
struct Brush {
  Color color;
  double radius = 8;       ///< At full pressure, in the unit of the surface that is painted
  double hardness = 1;     ///< The share of the radius that is solid; the rest fades out
  double flow = 1;         ///< How much the middle of one dab covers
  double opacity = 1;      ///< The most that one stroke covers, however often it passes
  double spacing = 0.125;  ///< Between dabs, in radii
  double roundness = 1;    ///< Of the nib: its height, as a share of its width
  double angle = 0;        ///< Of the nib, in degrees anticlockwise
  double grain = 0;        ///< How much the paper's tooth shows through light paint
  double density = 1;      ///< The alpha that it leaves where it covers fully; an eraser's is 0
  bool builds_up = false;  ///< Dabs add to each other; otherwise a texel keeps its strongest
  bool alpha_locked = false;
  Action action = Action::Paint;
  std::shared_ptr<const Tip> tip;  ///< In place of the round nib and its hardness

  Curve pressure_size{{{0.1, 0.1}, {1, 1}}};
  Curve pressure_flow = Curve::full();
  Curve tilt_size = Curve::linear();  ///< An effect of 1 makes it three times as wide
  Curve tilt_softness = Curve::linear();
  double stabiliser = 0;  ///< How far it trails the pointer, in the unit of the stroke's points
  Symmetry symmetry;
};

[[nodiscard]] const std::vector<std::string>& brush_names();

/// Throws an Error that suggests the nearest name.
[[nodiscard]] Brush brush_named(std::string_view name);

}  // namespace moulage::paint
