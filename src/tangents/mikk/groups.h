#pragma once

#include "moulage/tangents/mikk/rings.h"
#include "moulage/tangents/mikk/shares.h"

namespace moulage::mikk {

/// The w of corners that are in no group, until they get their tangents, when the faces are quads.
inline constexpr float ungrouped = 0;

/// Replaces the shares at the welded vertices [begin, end) by tangents. Wildcards must be settled.
void sum_groups(const Triangles& triangles, const Rings& rings, uint32_t begin, uint32_t end,
                Shares shares, const Context& context);

}  // namespace moulage::mikk
