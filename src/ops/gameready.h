#pragma once

#include "moulage/ops/operation.h"

namespace moulage::ops {

/// The operation `gameready`.
void make_game_ready(Step& step);

}  // namespace moulage::ops
