#include "moulage/stroke/spline.h"

namespace moulage {

std::vector<StrokePoint> spline_through(std::span<const StrokePoint> points) {
  if (points.size() < 3) return {points.begin(), points.end()};
  constexpr int pieces = 32;
  const size_t last = points.size() - 1;
  const bool closed = points[0].position == points[last].position;

  // The curve bisects each corner, and its speed follows each chord's own length, so a short chord
  // beside a long one does not overshoot.
  const auto heading = [&](size_t i) {
    const size_t before = i > 0 ? i - 1 : closed ? last - 1 : 0;
    const size_t after = i < last ? i + 1 : closed ? 1 : last;
    return normalized(normalized(points[i].position - points[before].position) +
                      normalized(points[after].position - points[i].position));
  };

  std::vector<StrokePoint> curve;
  for (size_t i = 0; i < last; ++i) {
    const StrokePoint &from = points[i], &to = points[i + 1];
    const Vec3 chord = to.position - from.position;
    const Vec3 leaving = heading(i) * length(chord), arriving = heading(i + 1) * length(chord);
    for (int piece = 0; piece < pieces; ++piece) {
      const double t = 1.0 * piece / pieces, s = 1 - t;
      const Vec3 hermite = chord * (t * t * (3 - 2 * t)) + (leaving * s - arriving * t) * (s * t);
      curve.push_back({from.position + hermite, s * from.pressure + t * to.pressure,
                       s * from.lean + t * to.lean});
    }
  }
  curve.push_back(points[last]);
  return curve;
}

}  // namespace moulage
