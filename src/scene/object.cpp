#include "moulage/scene/object.h"

#include <algorithm>

#include "moulage/scene/painted_maps.h"

namespace moulage {

std::vector<Material> base_materials(const Object& object, const Context& context) {
  if (!object.geometry) return {};
  return base_materials(object, object.geometry.mesh(context));
}

std::vector<Material> base_materials(const Object& object, const Mesh& mesh) {
  std::vector<Material> materials = object.materials;
  const Buffer<uint32_t>& slots = mesh.face_materials;
  const size_t used = slots.empty() ? 1 : std::ranges::max(slots) + size_t{1};
  materials.resize(std::max(materials.size(), used));
  return materials;
}

std::vector<Material> final_materials(const Object& object, const Context& context) {
  std::vector<Material> materials = base_materials(object, context);
  if (object.painting) {
    for (Material& material : materials) material = painted_material(object, material, context);
  }
  return materials;
}

}  // namespace moulage
