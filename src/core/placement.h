#pragma once

#include "moulage/core/math.h"

namespace moulage {

/// Where an object stands, in the forms that brushes and queries need in order to measure in the
/// world while they work in the object's own space.
struct Placement {
  Placement() = default;
  /// Throws an Error if the matrix flattens the object, so that it has no inverse.
  explicit Placement(const Mat4& matrix);

  Mat4 world_from_object{1};
  Mat4 object_from_world{1};
  Mat3 normals{1};           ///< World from object, for normals, up to their length
  double least_stretch = 1;  ///< No length in the object is scaled by less than this
  bool only_moves = true;    ///< It neither turns nor scales

  [[nodiscard]] Vec3 to_world(const Vec3& point) const {
    return transform_point(world_from_object, point);
  }
  [[nodiscard]] Vec3 to_object(const Vec3& point) const {
    return transform_vector(object_from_world, point - Vec3(world_from_object[3]));
  }
  [[nodiscard]] Vec3 vector_to_world(const Vec3& vector) const {
    return only_moves ? vector : transform_vector(world_from_object, vector);
  }
  /// At most the squared world distance from a point to a box, both in the object's space.
  [[nodiscard]] double least_distance_squared(const Box& box, const Vec3& point) const {
    return box.distance_squared(point) * (least_stretch * least_stretch);
  }
};

}  // namespace moulage
