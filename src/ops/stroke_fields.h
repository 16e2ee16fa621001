#pragma once

#include <vector>

#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/stroke/spacing.h"

/// What the strokes of sculpting and painting have in common.
namespace moulage::ops {

/// A list of points of two or three coordinates, each of which may carry a pressure after them.
[[nodiscard]] Field points_field(Field::Words name, Field::Words help, int coordinates);

/// The points of that field. Throws an Error for a pressure or a lean outside 0…1.
[[nodiscard]] std::vector<StrokePoint> read_points(const Value& args, const char* name,
                                                   size_t coordinates);

/// `fields`, followed by the camera and the size of the picture that "screen" is drawn over.
[[nodiscard]] std::vector<Field> with_view(std::vector<Field> fields);

/// Throws an Error if "screen" has no usable camera, or if a camera or a length in pixels is given
/// without it.
void check_view(const Value& args);

}  // namespace moulage::ops
