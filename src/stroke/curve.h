#pragma once

#include <vector>

#include "moulage/core/math.h"

namespace moulage {

/// How a pen's pressure acts: straight lines through points (pressure, effect), level beyond them.
class Curve {
 public:
  /// Throws an Error unless there is a point, and the pressures rise.
  explicit Curve(std::vector<Vec2> points);
  /// The effect equals the pressure.
  [[nodiscard]] static Curve linear() { return Curve({{0, 0}, {1, 1}}); }
  /// Pressure has no effect.
  [[nodiscard]] static Curve full() { return Curve({{0, 1}}); }

  double operator()(double pressure) const;
  [[nodiscard]] const std::vector<Vec2>& points() const { return points_; }

 private:
  std::vector<Vec2> points_;
};

}  // namespace moulage
