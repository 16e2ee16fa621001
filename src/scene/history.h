#pragma once

#include "moulage/core/history.h"
#include "moulage/scene/scene.h"

namespace moulage {

using History = HistoryOf<Scene>;

}  // namespace moulage
