#include "moulage/paint/brush.h"

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage::paint {

const std::vector<std::string>& brush_names() {
  static const std::vector<std::string> names{"ink", "airbrush", "eraser"};
  return names;
}

Brush brush_named(std::string_view name) {
  if (name == "ink") return {};
  if (name == "airbrush") {
    return {.hardness = 0,
            .flow = 0.3,
            .spacing = 0.25,
            .builds_up = true,
            .pressure_sets_size = false};
  }
  if (name == "eraser") return {.hardness = 0.6, .erases = true, .pressure_sets_size = false};
  fail("there is no brush \"{}\"; {}", name, suggestion(name, brush_names()));
}

}  // namespace moulage::paint
