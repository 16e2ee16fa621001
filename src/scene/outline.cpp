// Grid points near the outline move onto it, and only then are triangles cut, as in Labelle and
// Shewchuk's "Isosurface stuffing" (2007). That is what keeps slivers out, which cloth needs.
#include "moulage/scene/outline.h"

#include <algorithm>
#include <map>

#include "moulage/mesh/mesh.h"

namespace moulage {
namespace {

constexpr double snap_distance = 0.3;  // Cells

double turn(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

Vec2 nearest_on(Vec2 from, Vec2 to, Vec2 point) {
  const double squared = dot(to - from, to - from);
  return squared > 0 ? mix(from, to, std::clamp(dot(point - from, to - from) / squared, 0.0, 1.0))
                     : from;
}

class Cutter {
 public:
  Cutter(FlatMesh grid, int side, std::span<const Vec2> outline)
      : points_(std::move(grid.points)),
        corners_(std::move(grid.corners)),
        side_(side),
        outline_(outline),
        signs_(points_.size()),
        numbers_(points_.size(), no_index) {}

  FlatMesh run() {
    for (size_t i = 0; i < points_.size(); ++i) signs_[i] = contains(points_[i]) ? 1 : -1;
    snap_corners();
    snap_to_sides();
    for (size_t i = 0; i < corners_.size(); i += 3) cut({&corners_[i], 3});
    return std::move(result_);
  }

 private:
  [[nodiscard]] Vec2 corner(size_t i) const { return outline_[i % outline_.size()]; }

  [[nodiscard]] bool contains(Vec2 point) const {
    bool inside = false;
    for (size_t i = 0; i < outline_.size(); ++i) {
      const Vec2 a = corner(i) - point, b = corner(i + 1) - point;
      inside ^= (a.y > 0) != (b.y > 0) && (turn(a, b) > 0) == (b.y > 0);
    }
    return inside;
  }

  /// A point on the grid's border may only slide along it.
  void snap(uint32_t index, Vec2 to) {
    const Vec2 home(index % (side_ + 1), index / (side_ + 1));
    for (int axis = 0; axis < 2; ++axis) {
      const bool is_border = home[axis] == 0 || home[axis] == side_;
      if (is_border && std::abs(to[axis] - home[axis]) > 1e-9) return;
    }
    points_[index] = to;
    signs_[index] = 0;
  }

  void snap_corners() {
    for (size_t i = 1; i <= outline_.size(); ++i) {
      const Vec2 in = corner(i) - corner(i - 1), out = corner(i + 1) - corner(i);
      const Vec2 home = round(corner(i));
      const bool is_sharp = dot(in, out) < 0.9 * length(in) * length(out);
      if (!is_sharp || home != clamp(home, 0.0, 1.0 * side_)) continue;
      const auto index = static_cast<uint32_t>(home.y * (side_ + 1) + home.x);
      if (signs_[index] != 0) snap(index, corner(i));
    }
  }

  void snap_to_sides() {
    std::map<uint32_t, Vec2> nearest;
    for (size_t i = 0; i < outline_.size(); ++i) {
      const Vec2 a = corner(i), b = corner(i + 1);
      const glm::ivec2 first(clamp(min(a, b), 0.0, 1.0 * side_));
      const glm::ivec2 last(clamp(max(a, b) + 1.0, 0.0, 1.0 * side_));
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const Vec2 home(x, y), on = nearest_on(a, b, home);
          if (distance(on, home) > snap_distance) continue;
          Vec2& best = nearest.try_emplace(y * (side_ + 1) + x, on).first->second;
          if (distance(on, home) < distance(best, home)) best = on;
        }
      }
    }
    for (const auto& [index, on] : nearest) {
      if (signs_[index] != 0) snap(index, on);
    }
  }

  uint32_t add(Vec2 point) {
    result_.points.push_back(point);
    return result_.points.size() - 1;
  }

  uint32_t crossing(uint32_t inside, uint32_t outside) {
    const auto [entry, is_new] = crossings_.try_emplace({inside, outside});
    if (!is_new) return entry->second;
    const Vec2 from = points_[inside], along = points_[outside] - from;
    double first = 1;
    for (size_t i = 0; i < outline_.size(); ++i) {
      const Vec2 a = corner(i) - from, b = corner(i + 1) - from;
      if ((turn(along, a) > 0) == (turn(along, b) > 0)) continue;
      const double t = turn(a, b) / turn(along, b - a);
      if (t >= 0) first = std::min(first, t);
    }
    return entry->second = add(from + along * std::max(first, 0.01));
  }

  void cut(std::span<const uint32_t> triangle) {
    const auto count = [&](int sign) {
      return std::ranges::count(triangle, sign, [&](uint32_t i) { return signs_[i]; });
    };
    const Vec2 a = points_[triangle[0]], b = points_[triangle[1]], c = points_[triangle[2]];
    // Every triangle of the grid turns this way, unless snapping has folded it.
    if (turn(b - a, c - a) > -1e-6) return;
    if (count(1) == 0 && (count(0) < 3 || !contains((a + b + c) / 3.0))) return;
    std::vector<uint32_t> polygon;
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k], to = triangle[(k + 1) % 3];
      if (signs_[from] >= 0) {
        if (numbers_[from] == no_index) numbers_[from] = add(points_[from]);
        polygon.push_back(numbers_[from]);
      }
      if (signs_[from] * signs_[to] >= 0) continue;
      polygon.push_back(signs_[from] > 0 ? crossing(from, to) : crossing(to, from));
    }
    for (size_t k = 2; k < polygon.size(); ++k) {
      result_.corners.insert(result_.corners.end(), {polygon[0], polygon[k - 1], polygon[k]});
    }
  }

  std::vector<Vec2> points_;
  std::vector<uint32_t> corners_;
  int side_;
  std::span<const Vec2> outline_;
  std::vector<int> signs_;  ///< 1 inside the outline, 0 on it and −1 outside
  std::vector<uint32_t> numbers_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> crossings_;
  FlatMesh result_;
};

}  // namespace

FlatMesh cut_to_outline(FlatMesh grid, int side, std::span<const Vec2> outline) {
  return Cutter(std::move(grid), side, outline).run();
}

}  // namespace moulage
