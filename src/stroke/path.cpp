#include "moulage/stroke/path.h"

namespace moulage {

std::vector<std::vector<StrokePoint>> project_path(std::span<const StrokePoint> path, double step,
                                                   const LiveSurface& surface,
                                                   const Placement& placement,
                                                   const Context& context) {
  if (path.empty() || !nearest_point(surface, placement, path[0].position)) return {};
  std::vector<StrokePoint> track = resample(path, step);
  track.push_back(path.back());
  constexpr size_t batch = 1024;
  for (size_t first = 0; first < track.size(); first += batch) {
    if (first > 0) context.progress("laying the path", static_cast<double>(first) / track.size());
    context.parallel_each(std::min(batch, track.size() - first), 8, [&](size_t i) {
      Vec3& point = track[first + i].position;
      if (const auto hit = nearest_point(surface, placement, point)) point = hit->position;
    });
  }

  // A path that runs below a curved surface spreads out on it. A leap is far wider than that.
  const double leap = 8 * step;
  std::vector<std::vector<StrokePoint>> pieces;
  for (size_t i = 0; i < track.size(); ++i) {
    if (i == 0 || distance(track[i - 1].position, track[i].position) > leap) pieces.emplace_back();
    pieces.back().push_back(track[i]);
  }
  return pieces;
}

std::vector<StrokePoint> lay_path(std::span<const StrokePoint> path, double spacing,
                                  const LiveSurface& surface, const Placement& placement,
                                  const Context& context) {
  std::vector<StrokePoint> points;
  for (const auto& piece : project_path(path, spacing, surface, placement, context)) {
    const std::vector<StrokePoint> spaced = resample(piece, spacing);
    points.insert(points.end(), spaced.begin(), spaced.end());
  }
  return points;
}

}  // namespace moulage
