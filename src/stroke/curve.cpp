#include "moulage/stroke/curve.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage {

Curve::Curve(std::vector<Vec2> points) : points_(std::move(points)) {
  if (points_.empty()) fail("a pressure curve needs at least one point");
  for (size_t i = 1; i < points_.size(); ++i) {
    if (points_[i].x <= points_[i - 1].x) {
      fail("a pressure curve's points must be in order of rising pressure, but {} follows {}",
           points_[i].x, points_[i - 1].x);
    }
  }
}

double Curve::operator()(double pressure) const {
  const auto after = std::ranges::upper_bound(points_, pressure, {}, [](Vec2 p) { return p.x; });
  if (after == points_.begin()) return points_.front().y;
  if (after == points_.end()) return points_.back().y;
  const Vec2 from = after[-1], span = *after - from;
  return from.y + (pressure - from.x) / span.x * span.y;
}

}  // namespace moulage
