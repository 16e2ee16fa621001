#pragma once

#include "moulage/core/math.h"
#include "moulage/formats/gltf/fields.h"

namespace moulage::gltf {

/// A transform as a glTF node holds it: scale, then rotation, then translation.
struct Trs {
  Vec3 translation{0};
  Vec4 rotation{0, 0, 0, 1};  ///< A quaternion, with w last
  Vec3 scale{1};

  [[nodiscard]] Mat4 matrix() const;
};

/// Any affine transform is outer · inner, where inner is only a rotation, and none at all unless
/// the transform shears. A glTF node cannot shear, but two together can.
struct FactoredTransform {
  Trs outer;
  std::optional<Trs> inner;
};

[[nodiscard]] FactoredTransform factored(const Mat4& affine);

/// The same origin and longest axis, with the other axes squared up to it.
[[nodiscard]] Trs without_shear(const Mat4& affine);

[[nodiscard]] Mat4 transform_of(const Json& node);
void set_transform(Json& node, const Trs& transform);

/// Whether the matrix has an inverse that is finite.
[[nodiscard]] inline bool is_invertible(const Mat4& matrix) {
  return std::isnormal(determinant(matrix));
}

}  // namespace moulage::gltf
