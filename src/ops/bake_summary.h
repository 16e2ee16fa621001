#pragma once

#include <string>
#include <vector>

#include "moulage/ops/operation.h"

namespace moulage::ops {

/// The figures of `bake` or `gameready` for people to read: a name and a value for each line.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> bake_summary(const Figures& figures);

}  // namespace moulage::ops
