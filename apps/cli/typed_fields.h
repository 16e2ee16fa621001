#pragma once

#include <map>
#include <string>

#include "moulage/ops/recipe.h"

namespace moulage::cli {

/// Fields of an operation, by name, as typed.
using TypedFields = std::map<std::string, std::string>;

/// Such as "--ao-size".
[[nodiscard]] std::string option_name(const ops::Field& field);

/// The operation with those fields, checked, so that a mistyped option is named before any work.
[[nodiscard]] ops::Call typed_call(std::string_view operation, const TypedFields& fields);

}  // namespace moulage::cli
