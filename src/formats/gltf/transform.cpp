#include "moulage/formats/gltf/transform.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

constexpr std::pair<int, int> axis_pairs[] = {{0, 1}, {0, 2}, {1, 2}};

/// The largest cosine between two of the matrix's axes.
double skew_of(const Mat3& axes) {
  double skew = 0;
  for (const auto& [a, b] : axis_pairs) {
    skew = std::max(skew, std::abs(dot(normalized(axes[a]), normalized(axes[b]))));
  }
  return skew;
}

/// One-sided Jacobi: turns `axes` by the returned rotation until they are at right angles.
Mat3 square_up(Mat3& axes) {
  Mat3 turn(1);
  for (int sweep = 0; sweep < 16; ++sweep) {
    for (const auto& [a, b] : axis_pairs) {
      const double overlap = dot(axes[a], axes[b]);
      if (overlap == 0) continue;
      const double cotangent = (length_squared(axes[b]) - length_squared(axes[a])) / (2 * overlap);
      const double tangent = std::copysign(1.0, cotangent) /
                             (std::abs(cotangent) + std::sqrt(1 + cotangent * cotangent));
      const double cosine = 1 / std::sqrt(1 + tangent * tangent);
      Mat3 step(1);
      step[a][a] = step[b][b] = cosine;
      step[b][a] = cosine * tangent;
      step[a][b] = -cosine * tangent;
      axes = axes * step;
      turn = turn * step;
    }
  }
  return turn;
}

Vec4 quaternion_of(const Mat3& rotation) {
  const glm::dquat q = normalize(glm::quat_cast(rotation));
  return {q.x, q.y, q.z, q.w};
}

/// Exact for axes at right angles, any of which may be zero.
Trs unsheared(const Mat3& axes, const Vec3& translation) {
  // The longest axes are trusted first, and the shortest takes the sign of a mirror.
  std::array order = {0, 1, 2};
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return length_squared(axes[i]); });
  const auto [first, second, last] = order;
  Mat3 frame(1);
  if (length_squared(axes[first]) > 0) {
    frame[first] = normalized(axes[first]);
    const Vec3 across = axes[second] - frame[first] * dot(axes[second], frame[first]);
    const bool is_rounding = length(across) <= 1e-14 * length(axes[first]);
    frame[second] = is_rounding ? perpendicular(frame[first]) : normalized(across);
    frame[last] = cross(frame[(last + 1) % 3], frame[(last + 2) % 3]);
  }
  Trs result{translation, quaternion_of(frame)};
  for (int i = 0; i < 3; ++i) {
    const double scale = dot(axes[i], frame[i]);
    result.scale[i] = std::abs(scale - 1) < 1e-14 ? 1 : scale;
  }
  return result;
}

}  // namespace

Mat4 Trs::matrix() const {
  const glm::dquat q = normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  Mat4 result = glm::mat4_cast(q);
  for (int i = 0; i < 3; ++i) result[i] *= scale[i];
  result[3] = Vec4(translation, 1);
  return result;
}

FactoredTransform factored(const Mat4& affine) {
  // Matrices that were once floats are this far from square.
  constexpr double rounding = 1e-6;
  Mat3 axes(affine);
  if (skew_of(axes) <= rounding) return {unsheared(axes, affine[3])};
  const Mat3 turn = square_up(axes);
  return {unsheared(axes, affine[3]), Trs{.rotation = quaternion_of(transpose(turn))}};
}

Trs without_shear(const Mat4& affine) { return unsheared(Mat3(affine), affine[3]); }

Mat4 transform_of(const Json& node) {
  if (has(node, "matrix")) {
    std::array<double, 16> values{};
    read_numbers(node, "matrix", values);
    Mat4 matrix(1);
    for (int column = 0; column < 4; ++column) {
      for (int row = 0; row < 3; ++row) matrix[column][row] = values[4 * column + row];
    }
    return matrix;
  }
  const Trs rest;
  return Trs{numbers(node, "translation", rest.translation),
             numbers(node, "rotation", rest.rotation), numbers(node, "scale", rest.scale)}
      .matrix();
}

void set_transform(Json& node, const Trs& transform) {
  const Trs rest;
  erase_field(node, "matrix");
  set_field(node, "translation", json_array(transform.translation), json_array(rest.translation));
  set_field(node, "rotation", json_array(transform.rotation), json_array(rest.rotation));
  set_field(node, "scale", json_array(transform.scale), json_array(rest.scale));
}

}  // namespace moulage::gltf
