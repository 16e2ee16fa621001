#include "moulage/bake/low_surface.h"

#include <algorithm>

#include "moulage/bake/frames.h"
#include "moulage/core/random.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"

namespace moulage::bake {

LowSurface::LowSurface(const LowMesh& mesh, const Space& bake_space, const Context& context)
    : source(mesh),
      space(bake_space),
      rays(mesh.triangles, mesh.parts, space, Tree::QuickToTrace, context),
      corner_points(
          select_rows(Buffer(weld(mesh.triangles.positions, context)), mesh.triangles.corners)),
      normals_(*mesh.triangles.find(attribute::normal)),
      tangents_(*mesh.triangles.find(attribute::tangent)),
      point_normals_(
          normal_sums(mesh.triangles, corner_points, mesh.triangles.vertex_count(), context)) {}

// Rays along the normals of a hard edge's two faces leave a gap between them, and rays along their
// mean skew the details on a large face. So they follow the mean only near the facet's edges.
Facet LowSurface::facet(uint32_t triangle, float reach) const {
  constexpr float least_straight_cosine = 0.87F, least_outward_cosine = 0.1F;
  Facet facet{.positions = rays.corners(triangle), .reach = reach, .part = rays.part_of(triangle)};
  const Vec3f area_vector = rays.area_vector(triangle), face_normal = unit(area_vector);
  bool is_straight = true;
  for (int k = 0; k < 3; ++k) {
    const size_t corner = size_t{3} * triangle + k;
    const float* tangent = source.triangles.at_corner(tangents_, corner);
    facet.normals[k] = unit(vector_at(source.triangles.at_corner(normals_, corner)));
    facet.tangents[k] = unit(vector_at(tangent));
    facet.bitangents[k] = unit(cross(facet.normals[k], facet.tangents[k]) * tangent[3]);
    is_straight &= dot(facet.normals[k], face_normal) > least_straight_cosine;

    const Vec3f mean = unit(point_normals_[corner_points[corner]]);
    facet.edge_offsets[k] = dot(mean, face_normal) > least_outward_cosine ? mean : face_normal;
    if (!source.cage.empty()) {
      facet.edge_offsets[k] =
          space(source.cage[corner]) - facet.positions[k] + facet.edge_offsets[k] * ray_offset;
    }
    const float across = distance(facet.positions[(k + 1) % 3], facet.positions[(k + 2) % 3]);
    facet.edge_distances[k] = length(area_vector) / std::max(across * reach, 1e-20F);
  }
  // Edges of the two meshes often lie in line, and a ray along one could slip through it.
  const auto [a, b, c] = facet.positions;
  const Vec3f heart = blend(facet.positions, 0.29F, 0.37F);
  const float inset = std::min(0.01F, 8 * ray_offset / (distance(a, b) + distance(b, c) + 1e-20F));
  for (Vec3f& position : facet.positions) position += (heart - position) * inset;

  facet.middle_offsets = facet.normals;
  if (!is_straight) facet.middle_offsets.fill(face_normal);
  if (!source.cage.empty()) facet.middle_offsets = facet.edge_offsets;
  return facet;
}

std::vector<LowSurface::Probe> LowSurface::probes(size_t count) const {
  std::vector<double> area_up_to(rays.triangle_count());
  double area = 0;
  for (uint32_t i = 0; i < area_up_to.size(); ++i) {
    area_up_to[i] = area += length(rays.area_vector(i));
  }
  Random random(1);
  std::vector<Probe> result(count);
  for (size_t i = 0; i < count; ++i) {
    const double at = area * (static_cast<double>(i) + random.uniform()) / count;
    const Vec2f drawn{random.uniform(), random.uniform()};
    const Vec2f weights = drawn.x + drawn.y > 1 ? 1.0F - drawn : drawn;
    const auto found = std::lower_bound(area_up_to.begin(), area_up_to.end() - 1, at);
    result[i] = {static_cast<uint32_t>(found - area_up_to.begin()), weights.x, weights.y};
  }
  return result;
}

}  // namespace moulage::bake
