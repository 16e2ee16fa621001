// The registry. Each family of operations is declared in its own file, FAMILY_ops.cpp.
#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {

void add_bake_operations(std::vector<Operation>& all);
void add_canvas_operations(std::vector<Operation>& all);
void add_cloth_operations(std::vector<Operation>& all);
void add_fabric_operations(std::vector<Operation>& all);
void add_file_operations(std::vector<Operation>& all);
void add_layer_operations(std::vector<Operation>& all);
void add_low_poly_operations(std::vector<Operation>& all);
void add_mask_operations(std::vector<Operation>& all);
void add_material_operations(std::vector<Operation>& all);
void add_paint_operations(std::vector<Operation>& all);
void add_primitive_operations(std::vector<Operation>& all);
void add_remesh_operations(std::vector<Operation>& all);
void add_render_operations(std::vector<Operation>& all);
void add_scene_operations(std::vector<Operation>& all);
void add_sculpt_operations(std::vector<Operation>& all);
void add_texture_operations(std::vector<Operation>& all);

const std::vector<Operation>& operations() {
  static const std::vector<Operation> registry = [] {
    std::vector<Operation> all;
    add_bake_operations(all);
    add_canvas_operations(all);
    add_cloth_operations(all);
    add_fabric_operations(all);
    add_file_operations(all);
    add_layer_operations(all);
    add_low_poly_operations(all);
    add_mask_operations(all);
    add_material_operations(all);
    add_paint_operations(all);
    add_primitive_operations(all);
    add_remesh_operations(all);
    add_render_operations(all);
    add_scene_operations(all);
    add_sculpt_operations(all);
    add_texture_operations(all);
    std::ranges::sort(all, {}, &Operation::name);
    return all;
  }();
  return registry;
}

const Operation& find_operation(std::string_view name) {
  const auto found = std::ranges::find(operations(), lowercase(name), &Operation::name);
  if (found != operations().end()) return *found;
  std::vector<std::string> names;
  for (const Operation& each : operations()) names.push_back(each.name);
  fail("unknown operation \"{}\"; {}", name, suggestion(name, names));
}

}  // namespace moulage::ops
