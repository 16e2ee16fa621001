#include "moulage/spatial/queries.h"

#include "moulage/mesh/triangulate.h"
#include "moulage/spatial/triangle.h"

namespace moulage {
namespace {

struct Triangle {
  uint32_t face;
  std::array<uint32_t, 3> corners;
  std::array<Vec3, 3> points;  ///< In the object's space

  [[nodiscard]] SurfaceHit hit(const Placement& placement, const Vec3& weights, double far) const {
    const Vec3 ab = points[1] - points[0], ac = points[2] - points[0];
    return {.position = placement.to_world(points[0] + weights[1] * ab + weights[2] * ac),
            .normal = normalized(placement.normals * cross(ab, ac)),
            .distance = far,
            .face = face,
            .corners = corners,
            .weights = weights};
  }
};

/// Calls visit(triangle) for the triangles of each shown face that search_faces() finds.
void search_triangles(const LiveSurface& live, FunctionRef<double(const Box&)> distance,
                      const double& limit, FunctionRef<void(const Triangle&)> visit) {
  const Surface& surface = live.surface();
  std::vector<Vec3> outline;
  std::vector<uint32_t> order;
  live.search_faces(distance, limit, [&](uint32_t index) {
    const CornerRange face = surface.face(index);
    outline.clear();
    for (uint32_t corner = face.begin; corner < face.end; ++corner) {
      const Slot slot = surface.slot_of_corner(corner);
      if (!surface.shown(slot)) return;
      outline.push_back(surface.position(slot));
    }
    order.clear();
    triangulate_polygon(outline, order);
    for (size_t i = 0; i < order.size(); i += 3) {
      const uint32_t a = order[i], b = order[i + 1], c = order[i + 2];
      visit({index,
             {face.begin + a, face.begin + b, face.begin + c},
             {outline[a], outline[b], outline[c]}});
    }
  });
}

/// Ties go to the first face, so that the answer does not depend on the tree's shape.
bool beats(double far, uint32_t face, double limit, const std::optional<SurfaceHit>& best) {
  return far < limit || (far == limit && (!best || face < best->face));
}

}  // namespace

std::optional<SurfaceHit> cast_ray(const LiveSurface& surface, const Placement& placement,
                                   const Ray& ray_in_world) {
  return cast_ray(surface, placement, ray_in_world, [](const SurfaceHit&) { return true; });
}

std::optional<SurfaceHit> cast_ray(const LiveSurface& surface, const Placement& placement,
                                   const Ray& ray_in_world,
                                   FunctionRef<bool(const SurfaceHit&)> accept) {
  const ShearedRay ray({placement.to_object(ray_in_world.origin),
                        transform_vector(placement.object_from_world, ray_in_world.direction)});
  std::optional<SurfaceHit> best;
  double limit = infinity;
  const auto test = [&](const Triangle& triangle) {
    const auto found = ray.intersect(triangle.points[0], triangle.points[1], triangle.points[2]);
    if (!found || !beats(found->t, triangle.face, limit, best)) return;
    const SurfaceHit hit = triangle.hit(placement, found->weights, found->t);
    if (!accept(hit)) return;
    best = hit;
    limit = hit.distance;
  };
  search_triangles(surface, [&](const Box& box) { return ray.enter(box); }, limit, test);
  return best;
}

std::optional<SurfaceHit> nearest_point(const LiveSurface& surface, const Placement& placement,
                                        const Vec3& point_in_world, double reach) {
  const Vec3 point = placement.to_object(point_in_world);
  std::optional<SurfaceHit> best;
  double limit = reach * reach;
  const auto test = [&](const Triangle& triangle) {
    Mat3 offsets;
    for (int i = 0; i < 3; ++i) offsets[i] = triangle.points[i] - point;
    if (!placement.only_moves) offsets = Mat3(placement.world_from_object) * offsets;
    const Vec3 weights = nearest_weights(Vec3(0), offsets[0], offsets[1], offsets[2]);
    const double far = length_squared(offsets * weights);
    if (!beats(far, triangle.face, limit, best)) return;
    best = triangle.hit(placement, weights, std::sqrt(far));
    limit = far;
  };
  const auto distance = [&](const Box& box) {
    return placement.least_distance_squared(box, point) * (1 - 1e-9);
  };
  search_triangles(surface, distance, limit, test);
  return best;
}

std::optional<Vec2> uv_at(const Surface& surface, const SurfaceHit& hit) {
  const uint32_t uvs = surface.find_attribute(attribute::uv);
  if (uvs == no_index) return std::nullopt;
  const CowArray<float>& values = surface.topology().attributes[uvs];
  Vec2 uv(0);
  for (int i = 0; i < 3; ++i) {
    const size_t offset = surface.attribute_offset(uvs, hit.corners[i]);
    uv += hit.weights[i] * Vec2(values[offset], values[offset + 1]);
  }
  return uv;
}

}  // namespace moulage
