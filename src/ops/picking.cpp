#include "moulage/ops/picking.h"

#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

/// Fainter than this, a texel cannot be seen well enough to be what a click meant.
constexpr double least_opacity = 0.05;

bool is_visible_at(const Object& object, const Surface& surface, const SurfaceHit& hit) {
  if (!object.painting) return true;
  const auto& slots = surface.topology().face_materials;
  const size_t slot = slots.empty() ? 0 : slots[hit.face];
  const std::optional<Vec2> uv = uv_at(surface, hit);
  return !uv || slot >= object.materials.size() ||
         object.painting.opacity_at(object.materials[slot], *uv) >= least_opacity;
}

}  // namespace

std::optional<Pick> pick(const Scene& scene, const Ray& ray, Workbench& workbench,
                         const Context& context) {
  std::optional<Pick> nearest;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    if (!object.geometry || !scene.shown(id)) continue;
    const LiveSurface& live = workbench.surface(scene, id, context);
    const auto accept = [&](const SurfaceHit& hit) {
      return is_visible_at(object, live.surface(), hit);
    };
    const Mat4 world_from_object = scene.world_from_object(id);
    for (const Mat4& instance :
         object.instances.empty() ? Buffer<Mat4>{Mat4(1)} : object.instances) {
      const Mat4 matrix = world_from_object * instance;
      if (determinant(Mat3(matrix)) == 0) continue;
      const std::optional<SurfaceHit> hit = cast_ray(live, Placement(matrix), ray, accept);
      if (hit && (!nearest || hit->distance < nearest->hit.distance)) nearest = Pick{id, *hit};
    }
  }
  return nearest;
}

}  // namespace moulage::ops
