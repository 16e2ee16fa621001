#pragma once

#include <memory>

#include "moulage/ops/live.h"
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

  /// Each brush keeps its own nib, flow and opacity, and they share the rest.
  void choose_paint_brush(const std::string& name);
  /// `paint`, with each curve that was left to the brush, or false if that has no effect.
  [[nodiscard]] Settings paint_as_shown() const;

  /// Shift smooths, and Ctrl inverts.
  [[nodiscard]] Settings sculpt_for(const Pointer& press) const;
  /// The pen's other end erases, as does Ctrl.
  [[nodiscard]] Settings paint_for(const Pointer& press) const;

 private:
  std::map<std::string, Settings> put_down_;  ///< The paint brushes that are not in hand
};

/// To the nearest of so many parts of 1: finer than any pen, and short in a recipe.
template <class Number>
[[nodiscard]] Number rounded(Number value, double parts) {
  return glm::round(value * parts) / parts + 0.0;
}
/// A point of a stroke in two dimensions, as a step has it.
[[nodiscard]] std::string json_of(const StrokePoint& sample);

/// A stroke that `begin` carries out as the pointer moves. The points that `sample` makes become
/// the step's `field`.
[[nodiscard]] std::unique_ptr<Gesture> begin_stroke(
    Document& document, const Record& step, std::string label,
    std::unique_ptr<ops::LiveStroke> (*begin)(ops::Step&), const char* field,
    std::function<StrokePoint(const Pointer&)> sample);
/// A drag that draws an outline, and hands over its pixels at the end.
[[nodiscard]] std::unique_ptr<Gesture> begin_lasso(
    std::function<void(std::span<const Vec2>)> finish);

/// It starts at `press`.
[[nodiscard]] std::unique_ptr<Gesture> begin_sculpting(Document& document, ObjectId object,
                                                       const Settings& brush, const Navigator& view,
                                                       const Pointer& press);

/// A ring of the brush's radius that lies on the surface under a pixel, and dots where it mirrors.
void draw_brush_cursor(Document& document, const Settings& brush, const Navigator& view, Vec2 pixel,
                       Overlay& overlay);

}  // namespace moulage::tools
