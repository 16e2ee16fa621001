#include "moulage/scene/census.h"

#include <tuple>

namespace moulage {

Census take_census(const Scene& scene, const Context& context) {
  Census census;
  std::set<const void*> meshes, images;
  std::set<std::tuple<const void*, int, std::string>> materials;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    ++census.objects;
    for (const Material& each : object.materials) {
      if (each == Material()) continue;
      materials.emplace(each.origin.source.get(), each.origin.index, each.name);
      for (const Texture* texture :
           {&each.color_texture, &each.metallic_roughness_texture, &each.normal_texture,
            &each.occlusion_texture, &each.emissive_texture}) {
        if (*texture) images.insert(texture->image.get());
      }
    }
    if (!object.geometry || !meshes.insert(object.geometry.identity()).second) continue;
    const Mesh& mesh = object.geometry.mesh(context);
    census.vertices += mesh.vertex_count();
    census.faces += mesh.face_count();
    census.triangles += mesh.triangle_count();
    census.lines += mesh.lines.size() / 2;
    for (const Attribute& each : mesh.attributes) census.attributes.insert(each.name);
  }
  census.meshes = meshes.size();
  census.materials = materials.size();
  census.images = images.size();
  return census;
}

Box world_bounds(const Scene& scene, const Context& context) {
  Box box;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    if (!object.geometry) continue;
    for (const Mat4& instance : object.instances.empty() ? Buffer{Mat4(1)} : object.instances) {
      const Mat4 matrix = scene.world_from_object(id) * instance;
      for (const Vec3& p : object.geometry.mesh(context).positions) {
        box.add(transform_point(matrix, p));
      }
    }
  }
  return box;
}

}  // namespace moulage
