#pragma once

#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/render/picture.h"

namespace moulage::ops {

struct Step;

/// The fields of `render`, but for its path.
[[nodiscard]] std::vector<Field> picture_fields();
[[nodiscard]] PictureOptions read_picture_options(const Value& args, const Scene& scene);
/// The picture that a step with those fields asks for.
[[nodiscard]] Bitmap draw_picture(const Step& step);

}  // namespace moulage::ops
