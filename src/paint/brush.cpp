#include "moulage/paint/brush.h"

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage::paint {
namespace {

Brush pressure_sets_flow(Brush brush) {
  brush.pressure_size = Curve::full();
  brush.pressure_flow = Curve::linear();
  return brush;
}

}  // namespace

const std::vector<std::string>& brush_names() {
  static const std::vector<std::string> names{"pencil",   "ink",    "marker",
                                              "airbrush", "eraser", "smudge"};
  return names;
}

Brush brush_named(std::string_view name) {
  if (name == "pencil") {
    return {.hardness = 0.5,
            .flow = 0.8,
            .grain = 0.7,
            .pressure_size = Curve({{0, 0.6}, {1, 1}}),
            .pressure_flow = Curve({{0, 0.15}, {1, 1}})};
  }
  if (name == "ink") return {};
  if (name == "marker") {
    return {.hardness = 0.85,
            .opacity = 0.6,
            .roundness = 0.45,
            .angle = 40,
            .pressure_size = Curve::full(),
            .pressure_flow = Curve({{0, 0.6}, {1, 1}})};
  }
  if (name == "airbrush") {
    return pressure_sets_flow({.hardness = 0, .flow = 0.3, .spacing = 0.25, .builds_up = true});
  }
  if (name == "eraser") return pressure_sets_flow({.hardness = 0.6, .density = 0});
  if (name == "smudge") {
    return pressure_sets_flow(
        {.hardness = 0.3, .flow = 0.85, .builds_up = true, .action = Action::Smudge});
  }
  fail("there is no brush \"{}\"; {}", name, suggestion(name, brush_names()));
}

}  // namespace moulage::paint
