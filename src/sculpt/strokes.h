#pragma once

#include <optional>
#include <span>

#include "moulage/core/camera.h"
#include "moulage/sculpt/sculptor.h"
#include "moulage/stroke/curve.h"
#include "moulage/stroke/spacing.h"

namespace moulage::sculpt {

/// A length in the world or, for a stroke on the screen, in pixels where the brush lands.
struct Length {
  double value = 0;
  bool in_pixels = false;
};

/// How pointer samples become dabs.
struct StrokeSettings {
  Length radius{1};
  double strength = 0.5;
  Length detail;  ///< The longest edge under the brush; 0 keeps the topology
  Curve pressure_on_strength = Curve::linear();
  Curve pressure_on_size = Curve::full();  ///< Never to under a tenth of the radius
  double spacing = 0.25;                   ///< Travel between dabs, in radii
  double stabiliser = 0;                   ///< The length of its string, in the samples' units
};

// Each of these returns how many dabs landed.

/// A dab at exactly each world point. `grab` takes hold at the first, and moves by `delta`.
size_t stroke_dabs(Sculptor& sculptor, const StrokeSettings& settings,
                   std::span<const StrokePoint> dabs, const Vec3& delta, const Context& context);

/// Dabs along a path of world points, each laid on the surface as it is by then. `grab` and
/// `snake_hook` start on the surface, and follow the path away from it.
size_t stroke_path(Sculptor& sculptor, const StrokeSettings& settings,
                   std::span<const StrokePoint> path, const Context& context);

/// The same as stroke_dabs(), a dab at a time. `grab` follows the later points from the first.
class DabStroke {
 public:
  DabStroke(Sculptor& sculptor, StrokeSettings settings)
      : sculptor_(sculptor), settings_(std::move(settings)) {}

  void move_to(const StrokePoint& point, const Context& context);

 private:
  Sculptor& sculptor_;
  StrokeSettings settings_;
  std::optional<Vec3> last_;
};

/// A stroke drawn over a camera's picture, a pointer event at a time. The result does not depend on
/// how a straight drag is cut into events. To cancel, restore the surface from before it.
class ScreenStroke {
 public:
  ScreenStroke(Sculptor& sculptor, StrokeSettings settings, const Camera& camera, Vec2 size);

  /// The first sample is the press. Positions are pixels from the top left.
  void move_to(const StrokePoint& sample, const Context& context);
  [[nodiscard]] size_t dab_count() const { return dab_count_; }

 private:
  [[nodiscard]] bool is_grabbing() const { return press_ && sculptor_.brush() == Brush::Grab; }
  void follow(const StrokePoint& sample, const Context& context);
  /// Returns the pixels to travel before the next dab.
  double dab_at(const StrokePoint& sample, const Context& context);
  /// The point under a pixel at the depth of the press.
  [[nodiscard]] Vec3 at_press_depth(Vec2 pixel) const;

  Sculptor& sculptor_;
  StrokeSettings settings_;
  Camera camera_;
  Vec2 size_;
  Stabiliser stabiliser_;
  Spacer spacer_;
  std::optional<Vec3> press_;  ///< Where the first dab landed
  std::optional<Vec3> last_;
  size_t dab_count_ = 0;
};

}  // namespace moulage::sculpt
