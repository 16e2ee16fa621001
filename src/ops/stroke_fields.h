#pragma once

#include <vector>

#include "moulage/image/bitmap.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/stroke/curve.h"
#include "moulage/stroke/spacing.h"
#include "moulage/stroke/symmetry.h"

/// What the strokes of sculpting and painting have in common.
namespace moulage::ops {

/// A list of points of two or three coordinates, each of which may carry a pressure after them.
[[nodiscard]] Field points_field(Field::Words name, Field::Words help, int coordinates);

/// The points of that field. Throws an Error for a pressure or a lean outside 0…1.
[[nodiscard]] std::vector<StrokePoint> read_points(const Value& args, const char* name,
                                                   size_t coordinates);

/// True for a straight line, false for no effect, or the curve's points.
[[nodiscard]] Field curve_field(Field::Words name, Field::Words help);
[[nodiscard]] Curve read_curve(const Value& curve, double when_off = 1);

/// The fields symmetry, radial and radial_axis, whose help and default are given.
[[nodiscard]] std::vector<Field> symmetry_fields(Field::Words axis_help, Field::Words axis_default);
[[nodiscard]] Symmetry read_symmetry(const Value& args, int default_axis = 1);

/// The path of a PNG, JPEG or WebP file.
[[nodiscard]] Field image_field(Field::Words name, Field::Words help);
[[nodiscard]] Bitmap read_image(const Value& path);

/// `fields`, followed by uv, position and screen, each of which names one point of a surface.
[[nodiscard]] std::vector<Field> with_spot(std::vector<Field> fields);

/// `fields`, followed by the camera and the size of the picture that "screen" is drawn over.
[[nodiscard]] std::vector<Field> with_view(std::vector<Field> fields);

/// Throws an Error if "screen" has no usable camera, or if a camera or a length in pixels is given
/// without it.
void check_view(const Value& args);

}  // namespace moulage::ops
