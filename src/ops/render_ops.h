#pragma once

#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/render/picture.h"

namespace moulage::ops {

/// The fields of `render`, but for its path.
[[nodiscard]] std::vector<Field> picture_fields();
[[nodiscard]] PictureOptions read_picture_options(const Value& args, const Scene& scene);

}  // namespace moulage::ops
