#pragma once

#include "moulage/scene/scene.h"

namespace moulage {

/// Removes each hidden object but those that `stays`, with all below it, and warns of it.
void leave_out_hidden(Scene& scene, const Context& context, FunctionRef<bool(const Object&)> stays);

}  // namespace moulage
