#pragma once

#include <optional>
#include <span>
#include <vector>

#include "moulage/core/function_ref.h"
#include "moulage/core/math.h"

namespace moulage {

/// A pointer's sample, or a dab's place. It may be in the world, or in pixels or texels with z = 0.
struct StrokePoint {
  Vec3 position{0};
  double pressure = 1;
  double lean = 0;  ///< From a pen held as for writing, to 1 for one on its side
};

/// The most dabs in one stroke. A radius far too small for its path is refused, not left to run.
inline constexpr size_t max_dabs = 10'000'000;

/// Turns pointer samples into evenly spaced dabs. The first lands at the press, and leftover
/// distance carries over, so a straight drag gives the same dabs however it is cut into events.
class Spacer {
 public:
  /// Moves the pointer. `dab` is called for each dab on the way, and returns the travel to the
  /// next.
  void move_to(const StrokePoint& sample, FunctionRef<double(const StrokePoint&)> dab);

 private:
  std::optional<StrokePoint> last_;
  double spacing_ = 0;
  double until_next_ = 0;
  size_t dabs_ = 0;
};

/// Points `spacing` apart along a polyline, from its first.
[[nodiscard]] std::vector<StrokePoint> resample(std::span<const StrokePoint> path, double spacing);

/// Steadies a stroke: the brush trails the pointer on a string, and moves only when that is taut.
class Stabiliser {
 public:
  /// A length of zero passes samples through.
  explicit Stabiliser(double length) : length_(length) {}

  /// Moves the pointer, and calls `brush` with each place that the brush passes.
  void move_to(const StrokePoint& sample, FunctionRef<void(const StrokePoint&)> brush);

 private:
  double length_;
  Spacer steps_;
  std::optional<Vec3> brush_;
};

}  // namespace moulage
