#pragma once

#include "moulage/ops/field.h"

namespace moulage::ops {

/// Those of `cloth.set`. None has a default of its own, since one that is absent changes nothing.
[[nodiscard]] std::vector<Field> cloth_setting_fields();
/// Those of `cloth.simulate`.
[[nodiscard]] std::vector<Field> fabric_cloth_fields();
/// The form of an item of its "events".
[[nodiscard]] Field fabric_event_field();

}  // namespace moulage::ops
