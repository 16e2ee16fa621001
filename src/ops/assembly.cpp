#include "moulage/ops/assembly.h"

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"

namespace moulage::ops {

Assembly::Assembly(const Scene& scene, std::span<const ObjectId> ids,
                   FunctionRef<Mesh(const Mesh&, std::span<const Material>)> prepare,
                   const Context& context) {
  std::vector<Mesh> parts;
  for (const ObjectId id : ids) {
    const Object& object = scene[id];
    const Mat4 world_from_object = scene.world_from_object(id);
    if (determinant(world_from_object) == 0) fail("\"{}\" is scaled to nothing", object.name);
    const std::vector<Material> own = final_materials(object, context);
    const uint32_t first_slot = materials.size();
    materials.insert(materials.end(), own.begin(), own.end());
    owners.resize(materials.size(), id);

    Mesh part = prepare(object.geometry.mesh(context), own);
    if (first_slot > 0) {
      part.face_materials.edit().resize(part.face_count());
      for (uint32_t& slot : part.face_materials.edit()) slot += first_slot;
    }
    for (const Mat4& instance : object.instances.empty() ? Buffer{Mat4(1)} : object.instances) {
      context.check_cancelled();
      parts.push_back(transformed(part, world_from_object * instance));
      pieces.push_back({id, first_slot, part.triangle_count()});
    }
  }
  mesh = joined(parts);
}

std::vector<ObjectId> surfaces_under(const Scene& scene, ObjectId root, const Context& context) {
  std::vector<ObjectId> ids = scene.subtree(root);
  std::erase_if(ids, [&](ObjectId id) {
    return !scene[id].geometry || (root == no_object && !scene.shown(id)) ||
           scene[id].geometry.mesh(context).corners.empty();
  });
  return ids;
}

}  // namespace moulage::ops
