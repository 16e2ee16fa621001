#include "moulage/core/math.h"

#include "moulage/core/portable_math.h"

namespace moulage {
namespace {

Mat3 rotation_about(int axis, double degrees) {
  const auto [sine, cosine] = portable::sin_cos_degrees(degrees);
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  Mat3 rotation(1);
  rotation[u][u] = rotation[v][v] = cosine;
  rotation[u][v] = sine;
  rotation[v][u] = -sine;
  return rotation;
}

}  // namespace

Box transform_box(const Mat4& affine, const Box& box) {
  if (box.empty()) return box;
  Box result;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 upper(corner & 1, corner & 2, corner & 4);
    result.add(transform_point(affine, mix(box.min, box.max, upper)));
  }
  return result;
}

Mat4 Pose::matrix() const {
  Mat3 linear = rotation_about(1, rotation[0]) * rotation_about(0, rotation[1]) *
                rotation_about(2, rotation[2]);
  for (int axis = 0; axis < 3; ++axis) linear[axis] *= scale[axis];
  Mat4 result(linear);
  result[3] = Vec4(position, 1);
  return result;
}

}  // namespace moulage
