#pragma once

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"

namespace moulage::ops {

/// Those of `cloth.simulate`.
[[nodiscard]] std::vector<Field> fabric_cloth_fields();
/// The form of an item of its "events".
[[nodiscard]] Field fabric_event_field();

/// A preset's name, or figures in place of a preset's or of `base`'s.
[[nodiscard]] cloth::Fabric read_fabric(const Value& given, cloth::Fabric base = {});
/// Those of gravity, drag, wind and gusts that `args` has, in place of `base`'s.
[[nodiscard]] cloth::Surroundings read_surroundings(const Value& args,
                                                    cloth::Surroundings base = {});

}  // namespace moulage::ops
