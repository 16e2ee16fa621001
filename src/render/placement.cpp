#include "moulage/render/placement.h"

namespace moulage::render {

std::vector<Placement> placements(const Scene& scene) {
  std::vector<Placement> result;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    if (!object.geometry || !scene.shown(id)) continue;
    const Mat4 world_from_object = scene.world_from_object(id);
    std::vector<Mat4> copies;
    for (const Mat4& instance : object.instances) copies.push_back(world_from_object * instance);
    if (copies.empty()) copies.push_back(world_from_object);
    std::erase_if(copies, [](const Mat4& copy) { return Mat3(copy) == Mat3(0); });
    if (!copies.empty()) result.push_back({id, &object, std::move(copies)});
  }
  return result;
}

double radius_of(const Box& box) {
  return box.empty() || box.min == box.max ? 1 : length(box.size()) / 2;
}

}  // namespace moulage::render
