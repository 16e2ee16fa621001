#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include <cmath>
#include <limits>
#include <numbers>

namespace moulage {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Mat3 = glm::dmat3;
using Mat4 = glm::dmat4;
using Vec2f = glm::vec2;
using Vec3f = glm::vec3;
using Vec4f = glm::vec4;

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

[[nodiscard]] inline double length_squared(const Vec3& v) { return dot(v, v); }

/// The unit vector along v. Zero stays zero.
[[nodiscard]] inline Vec3 normalized(const Vec3& v) {
  const double size = length(v);
  return size > 0 ? v / size : Vec3(0);
}

[[nodiscard]] inline Vec3 transform_point(const Mat4& affine, const Vec3& point) {
  return Mat3(affine) * point + Vec3(affine[3]);
}

[[nodiscard]] inline Vec3 transform_vector(const Mat4& affine, const Vec3& vector) {
  return Mat3(affine) * vector;
}

/// Carries normals through `linear`, up to their length. Outward stays outward under a mirror.
[[nodiscard]] inline Mat3 normal_matrix(const Mat3& linear) {
  const Mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                       cross(linear[0], linear[1]));
  return determinant(linear) < 0 ? -cofactors : cofactors;
}

/// Any unit vector at right angles to the unit vector `axis`.
[[nodiscard]] inline Vec3 perpendicular(const Vec3& axis) {
  return normalized(cross(axis, std::abs(axis.x) < 0.6 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

/// An axis-aligned box, empty until something is added.
struct Box {
  Vec3 min{infinity};
  Vec3 max{-infinity};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 center() const { return (min + max) / 2.0; }
  [[nodiscard]] Vec3 size() const { return max - min; }
  void add(const Vec3& point) { add(Box{point, point}); }
  void add(const Box& box) {
    min = glm::min(min, box.min);
    max = glm::max(max, box.max);
  }
  [[nodiscard]] bool overlaps(const Box& box) const {
    return min.x <= box.max.x && min.y <= box.max.y && min.z <= box.max.z && box.min.x <= max.x &&
           box.min.y <= max.y && box.min.z <= max.z;
  }
  /// Zero inside the box, and infinite for an empty one.
  [[nodiscard]] double distance_squared(const Vec3& point) const {
    return length_squared(glm::max(glm::max(min - point, point - max), 0.0));
  }
  bool operator==(const Box&) const = default;
};

/// The box around `box` after an affine transform.
[[nodiscard]] Box transform_box(const Mat4& affine, const Box& box);

/// The points origin + t·direction for t ≥ 0. The direction need not have unit length.
struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, -1};
};

/// A placement as people give it: scale, roll about Z, pitch about X, yaw about Y, then position.
struct Pose {
  Vec3 position{0};
  Vec3 rotation{0};  ///< Yaw, pitch and roll, in degrees
  Vec3 scale{1};

  [[nodiscard]] Mat4 matrix() const;
};

}  // namespace moulage
