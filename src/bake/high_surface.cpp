#include "moulage/bake/high_surface.h"

#include <numeric>

#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"

namespace moulage::bake {

HighSurface::HighSurface(const HighMesh& mesh, const Space& space, Tree tree,
                         const Context& context)
    : source(mesh), rays(mesh.triangles, mesh.parts, space, tree, context) {
  if (!mesh.triangles.find(attribute::normal)) {
    shade_smooth(context);
    if (mesh.triangles.crease_angle >= 180 || !is_coarse_and_creased(context)) return;
  }
  const Attribute normals = *with_normals(mesh.triangles, context).find(attribute::normal);
  stored_ = normals.values;
  normals_ = stored_.data();
  rows_ = normals.domain == Domain::Vertex ? mesh.triangles.corners.data() : nullptr;
}

void HighSurface::shade_smooth(const Context& context) {
  const Mesh& mesh = source.triangles;
  const Buffer<uint32_t> points = weld(mesh.positions, context);
  bool is_welded = true;
  for (uint32_t i = 0; i < points.size(); ++i) is_welded &= points[i] == i;
  corner_points_ = is_welded ? mesh.corners : select_rows(points, mesh.corners);
  smooth_ = normal_sums(mesh, corner_points_, mesh.vertex_count(), context);
  context.parallel_each(smooth_.size(), 1 << 15, [&](size_t i) { smooth_[i] = unit(smooth_[i]); });
  normals_ = reinterpret_cast<const float*>(smooth_.data());
  rows_ = corner_points_.data();
}

// On a dense mesh, smooth normals round an edge over a texel or two, which a normal map needs, and
// do not break a scan's noise into facets. On a machined part's long triangles they would smear.
bool HighSurface::is_coarse_and_creased(const Context& context) const {
  constexpr float long_edge = 0.02F, least_cosine = 0.9F, most_smeared = 0.1F;
  constexpr size_t grain = 1 << 15;
  std::vector<Vec2> areas(rays.triangle_count() / grain + 1, Vec2(0));  // All, and smeared
  context.parallel_for(rays.triangle_count(), grain, [&](size_t begin, size_t end) {
    Vec2 sums(0);
    for (size_t triangle = begin; triangle < end; ++triangle) {
      const auto [a, b, c] = rays.corners(triangle);
      const Vec3f area_vector = cross(b - a, c - a);
      const float area = length(area_vector);
      sums.x += area;
      if (std::max(dot(b - a, b - a), dot(c - a, c - a)) < long_edge * long_edge) continue;
      const auto leans = [&](size_t k) {
        return dot(smooth_[rows_[3 * triangle + k]], area_vector) < least_cosine * area;
      };
      if (leans(0) || leans(1) || leans(2)) sums.y += area;
    }
    areas[begin / grain] = sums;
  });
  const Vec2 total = std::accumulate(areas.begin(), areas.end(), Vec2(0));
  return total.y > most_smeared * total.x;
}

}  // namespace moulage::bake
