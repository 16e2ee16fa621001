#pragma once

#include "moulage/tangents/mikk/rings.h"
#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// Gives each wildcard the sign of the first group that reaches it, at any of its vertices. This
/// is all that ties one vertex to another: afterwards, they can be summed in any order.
void settle_wildcards(const Rings& rings, uint32_t triangle_count, Shares shares,
                      const Context& context);

}  // namespace moulage::mikk
