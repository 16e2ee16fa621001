#pragma once

#include "moulage/tangents/mikk/rings.h"
#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// Triangles, in lists as the tasks that found them made them.
using Wildcards = std::vector<std::vector<uint32_t>>;

/// Gives each wildcard the sign of the first group that reaches it, at any of its vertices. This
/// is all that ties one vertex to another: afterwards, they can be summed in any order.
void settle_wildcards(const Rings& rings, const Wildcards& wildcards, Shares shares,
                      const Context& context);

}  // namespace moulage::mikk
