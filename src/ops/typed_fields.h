#pragma once

#include <map>
#include <string>

#include "moulage/ops/recipe.h"

namespace moulage::ops {

/// Fields of an operation, by name, as typed.
using TypedFields = std::map<std::string, std::string>;

/// The operation with those fields, checked, so that a mistyped option is named before any work.
[[nodiscard]] Call typed_call(std::string_view operation, const TypedFields& fields);

/// Likewise for any Field::record.
[[nodiscard]] Arguments typed_arguments(const Field& record, const TypedFields& fields);

}  // namespace moulage::ops
