#include "moulage/ops/fabric/remeshing.h"

#include "moulage/core/error.h"
#include "moulage/ops/workbench.h"
#include "moulage/sculpt/detail.h"

namespace moulage::ops {

double mean_edge(const Mesh& mesh) {
  double area = 0;
  for (size_t i = 0; i < mesh.face_count(); ++i) {
    const auto [begin, end] = mesh.face(i);
    const auto at = [&](uint32_t corner) { return mesh.positions[mesh.corners[corner]]; };
    for (uint32_t c = begin + 2; c < end; ++c)
      area += length(cross(at(c - 1) - at(begin), at(c) - at(begin)));
  }
  return std::sqrt(area / std::max<size_t>(mesh.triangle_count(), 1));
}

Mesh in_world(Mesh mesh, const Placement& placement) {
  for (Vec3& position : mesh.positions.edit()) position = placement.to_world(position);
  return mesh;
}

void remesh_cloth(Step& step, ObjectId object, double edge) {
  constexpr double most_triangles = 4e6;
  const Placement placement = placement_of(step.scene, object);
  Mesh mesh = step.scene[object].geometry.mesh(step.context);
  const Mesh placed = in_world(mesh, placement);
  const double finer = mean_edge(placed) / edge, triangles = finer * finer * mesh.triangle_count();
  if (triangles > most_triangles) {
    fail(
        "an edge_length of {} would make {:.0f} triangles, and cloth may have {:.0f}; give a "
        "longer one",
        edge, triangles, most_triangles);
  }
  // The mask marks pins here, so it is carried along and protects nothing.
  constexpr std::string_view mask = "_PINS";
  if (!mesh.mask.empty()) {
    mesh.set({std::string(mask), Domain::Vertex, 1,
              std::vector<float>(mesh.mask.begin(), mesh.mask.end())});
  }
  mesh.mask = {};
  mesh.hidden = {};
  const Vec3 center = mesh.bounds().center();
  step.scene.edit(object).geometry = std::move(mesh);
  step.workbench.edit(step.scene, object, step.context, [&](LiveSurface& surface) {
    sculpt::apply_detail(surface, placement, {&center, 1}, 2 * length(placed.bounds().size()),
                         1.5 * edge, step.context);
  });
  mesh = step.scene[object].geometry.mesh(step.context);
  if (const Attribute* carried = mesh.find(mask)) {
    mesh.mask = std::vector<double>(carried->values.begin(), carried->values.end());
    mesh.erase(mask);
  }
  step.scene.edit(object).geometry = std::move(mesh);
}

}  // namespace moulage::ops
