#pragma once

#include <string>

#include "moulage/ops/operation.h"

namespace moulage::ops {

/// What a field takes, such as "a number from 0 to 1".
[[nodiscard]] std::string describe(const Field& field);

/// What a field means and takes, and its default, in a sentence or two.
[[nodiscard]] std::string field_help(const Field& field);

/// A line for each operation.
[[nodiscard]] std::string operation_list();
/// One operation and its fields, for a terminal.
[[nodiscard]] std::string operation_help(const Operation& operation);
/// Every operation and its fields, in Markdown.
[[nodiscard]] std::string reference_page();
/// A JSON Schema for recipes, with which an editor can complete and check them.
[[nodiscard]] std::string recipe_schema();

}  // namespace moulage::ops
