#include "moulage/core/placement.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage {

Placement::Placement(const Mat4& matrix) : world_from_object(matrix) {
  const Mat3 linear(matrix);
  if (!std::isnormal(determinant(linear))) fail("the object is scaled to nothing along some axis");
  const Mat3 back = inverse(linear);
  object_from_world = Mat4(back);
  object_from_world[3] = Vec4(-(back * Vec3(matrix[3])), 1);
  normals = normal_matrix(linear);
  only_moves = linear == Mat3(1);
  if (only_moves) return;

  // Gershgorin's bound on the inverse's largest singular value, which is exact without shear.
  const Mat3 gram = back * transpose(back);
  double largest = 0;
  for (int i = 0; i < 3; ++i) largest = std::max(largest, dot(abs(gram[i]), Vec3(1)));
  least_stretch = (1 - 1e-12) / std::sqrt(largest);
}

}  // namespace moulage
