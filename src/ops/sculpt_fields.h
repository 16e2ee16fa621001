#pragma once

#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/sculpt/strokes.h"

/// The part of `sculpt.stroke` that needs no scene or file. The npm package uses it too.
namespace moulage::ops {

[[nodiscard]] std::vector<Field> sculpt_stroke_fields();

/// Throws an Error if fields that are valid alone do not fit together.
void check_stroke(const Value& args);

/// All but the alpha.
[[nodiscard]] sculpt::BrushSettings read_brush_settings(const Value& args);
[[nodiscard]] sculpt::StrokeSettings read_stroke_settings(const Value& args);

/// The stroke over "camera", before its first sample.
[[nodiscard]] sculpt::ScreenStroke screen_stroke(sculpt::Sculptor& sculptor, const Value& args);

/// Applies "dabs", "path" or "screen", and returns how many dabs landed.
size_t apply_stroke(sculpt::Sculptor& sculptor, const Value& args, const Context& context);

}  // namespace moulage::ops
