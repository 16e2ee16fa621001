#pragma once

#include <string>

#include "moulage/scene/scene.h"

namespace moulage {

/// A scene's counts, bounds and objects, for a person.
[[nodiscard]] std::string summary_text(const Scene& scene, const Context& context);
/// The same for a script. Each mesh counts once, however many objects show it.
[[nodiscard]] std::string summary_json(const Scene& scene, const Context& context);

}  // namespace moulage
