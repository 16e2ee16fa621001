#pragma once

#include "moulage/core/camera.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/scene/scene.h"

namespace moulage::ops {

/// The field "camera": a record of position, target, up, fov and orthographic.
[[nodiscard]] Field camera_field(Field::Words help);

/// The camera that a camera_field() holds. Throws an Error if it looks in no direction.
[[nodiscard]] Camera read_camera(const Value& camera);

/// Throws an Error that suggests the nearest name.
[[nodiscard]] const Bookmark& find_bookmark(const Scene& scene, std::string_view name);

}  // namespace moulage::ops
