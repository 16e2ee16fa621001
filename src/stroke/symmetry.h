#pragma once

#include <vector>

#include "moulage/core/math.h"

namespace moulage {

/// How a dab repeats about the object's own origin and axes.
struct Symmetry {
  glm::bvec3 mirror{false};  ///< For each of x, y and z, whether to repeat with it negated
  int radial = 1;            ///< Copies around the axis, the dab itself included
  int radial_axis = 1;

  /// What takes the dab to each of its copies, in the object's space. The first is the identity.
  [[nodiscard]] std::vector<Mat3> copies() const;
};

}  // namespace moulage
