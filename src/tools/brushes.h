#pragma once

#include <memory>

#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

inline constexpr double least_brush_radius = 1, most_brush_radius = 400;  // Pixels

/// Beside the brushes of `sculpt.stroke`, this one masks what is inside an outline.
inline constexpr std::string_view lasso_brush = "lasso";

/// The sculpting and the painting brush, as the fields of their strokes.
struct Brushes {
  Brushes() { choose_paint_brush("ink"); }

  Settings sculpt{{"brush", "clay"}, {"pixel_radius", 50.0}, {"pixel_detail", 10.0}};
  Settings paint{{"color", "#c8452d"}, {"pixel_radius", 10.0}};
  bool dynamic_detail = false;  ///< Whether "pixel_detail" counts
  bool picks_color = false;     ///< The next press takes a colour, and paints nothing

  /// Also takes that brush's hardness and flow.
  void choose_paint_brush(const std::string& name);

  /// Shift smooths, and Ctrl inverts.
  [[nodiscard]] Settings sculpt_for(const Pointer& press) const;
  /// The pen's other end erases, as does Ctrl.
  [[nodiscard]] Settings paint_for(const Pointer& press) const;
};

/// Each starts at `press`.
[[nodiscard]] std::unique_ptr<Gesture> begin_sculpting(Document& document, ObjectId object,
                                                       const Settings& brush, const Navigator& view,
                                                       const Pointer& press);
[[nodiscard]] std::unique_ptr<Gesture> begin_painting(Document& document, ObjectId object,
                                                      const Settings& brush, const Navigator& view,
                                                      const Pointer& press);

/// The colour of the paint or the material at a place, without any lighting.
[[nodiscard]] Color color_at(Document& document, const ops::Pick& place);

/// A ring of the brush's radius that lies on the surface under a pixel, and dots where it mirrors.
void draw_brush_cursor(Document& document, const Settings& brush, const Navigator& view, Vec2 pixel,
                       Overlay& overlay);

}  // namespace moulage::tools
