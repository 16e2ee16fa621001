#pragma once

#include <span>
#include <vector>

#include "moulage/core/math.h"

namespace moulage::atlas {

[[nodiscard]] inline double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
/// As complex numbers. With a unit vector it is a rotation.
[[nodiscard]] inline Vec2 times(const Vec2& a, const Vec2& b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
[[nodiscard]] inline Vec2 conjugate(const Vec2& a) { return {a.x, -a.y}; }

struct Segment {
  Vec2 from, to;
};

/// Whether any two segments cross. Touching is not crossing.
[[nodiscard]] bool crosses_itself(std::vector<Segment> outline);

/// What the convex hull of an outline says of it.
struct Hull {
  double area = 0;
  Vec2 turn{1, 0};  ///< The rotation that fits it in the smallest upright box, lying down
  Vec2 size{0};     ///< Of that box

  Hull() = default;
  explicit Hull(std::span<const Segment> outline);
};

}  // namespace moulage::atlas
