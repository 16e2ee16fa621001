#include "moulage/unwrap/outline.h"

#include <algorithm>

namespace moulage::atlas {
namespace {

bool straddles(const Segment& a, const Segment& b) {
  const Vec2 along = a.to - a.from;
  return cross(along, b.from - a.from) * cross(along, b.to - a.from) < 0;
}

/// Counter-clockwise, by Andrew's monotone chain.
std::vector<Vec2> convex_hull(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](const Vec2& p) { return std::pair(p.x, p.y); });
  std::vector<Vec2> hull;
  for (int side = 0; side < 2; ++side) {
    const size_t first = hull.size();
    for (const Vec2& p : points) {
      while (hull.size() >= first + 2 &&
             cross(hull.back() - hull.end()[-2], p - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

}  // namespace

bool crosses_itself(std::vector<Segment> outline) {
  for (Segment& each : outline) {
    if (each.to.x < each.from.x) std::swap(each.from, each.to);
  }
  std::ranges::sort(outline, {}, [](const Segment& each) { return each.from.x; });
  for (auto a = outline.begin(); a != outline.end(); ++a) {
    for (auto b = a + 1; b != outline.end() && b->from.x <= a->to.x; ++b) {
      if (straddles(*a, *b) && straddles(*b, *a)) return true;
    }
  }
  return false;
}

Hull::Hull(std::span<const Segment> outline) {
  std::vector<Vec2> points;
  for (const Segment& each : outline) points.push_back(each.from);
  if (points.empty()) return;
  points = convex_hull(std::move(points));
  double least = infinity;
  for (size_t i = 0; i < points.size(); ++i) {
    const Vec2 along = points[(i + 1) % points.size()] - points[i];
    area += cross(points[i] - points[0], along) / 2;
    if (along == Vec2(0)) continue;
    const Vec2 level = conjugate(normalize(along));
    Vec2 low(infinity), high(-infinity);
    for (const Vec2& p : points) {
      low = glm::min(low, times(level, p));
      high = glm::max(high, times(level, p));
    }
    const Vec2 box = high - low;
    if (box.x * box.y >= least) continue;
    least = box.x * box.y;
    turn = box.x >= box.y ? level : times(level, {0, 1});
    size = {std::max(box.x, box.y), std::min(box.x, box.y)};
  }
}

}  // namespace moulage::atlas
