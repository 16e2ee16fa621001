#pragma once

#include "moulage/tangents/tangents.h"

namespace moulage::mikk {

/// generate_indexed_tangents() for input that is known to be valid.
[[nodiscard]] IndexedTangents compute_indexed_tangents(const TangentInput& input,
                                                       const Context& context);

}  // namespace moulage::mikk
