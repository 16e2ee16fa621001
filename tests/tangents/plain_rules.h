#pragma once

#include <vector>

#include "moulage/tangents/tangents.h"

namespace moulage::test {

/// MikkTSpace's rules, one after the other and with no thought for speed: four floats a corner.
std::vector<float> plain_tangents(const TangentInput& input);

}  // namespace moulage::test
