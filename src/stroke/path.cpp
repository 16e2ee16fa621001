#include "moulage/stroke/path.h"

namespace moulage {

std::vector<StrokePoint> lay_path(std::span<const StrokePoint> path, double spacing,
                                  const LiveSurface& surface, const Placement& placement,
                                  const Context& context) {
  if (path.empty()) return {};
  std::vector<StrokePoint> track = resample(path, spacing);
  track.push_back(path.back());
  if (!nearest_point(surface, placement, track[0].position)) return {};
  context.parallel_each(track.size(), 8, [&](size_t i) {
    if (const auto hit = nearest_point(surface, placement, track[i].position)) {
      track[i].position = hit->position;
    }
  });

  // A path that runs below a curved surface spreads out on it. A leap is far wider than that.
  const double leap = 8 * spacing;
  std::vector<StrokePoint> points;
  for (size_t begin = 0, end = 1; end <= track.size(); ++end) {
    if (end < track.size() && distance(track[end - 1].position, track[end].position) < leap)
      continue;
    const std::vector<StrokePoint> piece = resample({&track[begin], end - begin}, spacing);
    points.insert(points.end(), piece.begin(), piece.end());
    begin = end;
  }
  return points;
}

}  // namespace moulage
