#pragma once

#include "moulage/core/camera.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"

namespace moulage::ops {

/// The field "camera": a record of position, target, up, fov and orthographic.
[[nodiscard]] Field camera_field(Field::Words help);

/// The camera that a camera_field() holds. Throws an Error if it looks in no direction.
[[nodiscard]] Camera read_camera(const Value& camera);

}  // namespace moulage::ops
