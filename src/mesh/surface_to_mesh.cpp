#include <algorithm>

#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/surface.h"

namespace moulage {

Mesh Surface::to_mesh(const Context& context) const {
  bool masked = false, hides = false;
  for (uint32_t i = 0; i < leaf_count(); ++i) {
    masked = masked || leaf(i).masks();
    hides = hides || !leaf(i).all_shown();
  }
  const size_t count = topology_->point_of_vertex.size();
  std::vector<Vec3> positions(count);
  std::vector<double> masks(masked ? count : 0);
  std::vector<uint8_t> hidden(hides ? count : 0);
  context.parallel_each(count, 16384, [&](size_t vertex) {
    // A vertex that no face uses any more may have outlived its point.
    const uint32_t point = topology_->point_of_vertex[vertex];
    if (point == no_index || topology_->point_of_vertex[point] != point) return;
    const Slot slot = slot_of_vertex(vertex);
    positions[vertex] = position(slot);
    if (masked) masks[vertex] = mask(slot);
    if (hides) hidden[vertex] = !shown(slot);
  });

  Mesh mesh = *base_;
  if (topology_->edited) {
    mesh.positions = std::move(positions);
  } else {
    mesh = moved(mesh, std::move(positions), context);
  }
  mesh.mask = std::move(masks);
  mesh.hidden = std::move(hidden);
  if (!topology_->edited) return mesh;

  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    mesh.attributes[i].values = topology_->attributes[i].flat();
  }
  gather_faces(mesh);
  return without_unused_vertices(std::move(mesh), context);
}

/// Closes the gaps that removed faces left.
void Surface::gather_faces(Mesh& mesh) const {
  mesh.corners = topology_->corners.flat();
  const Mesh polygons{.corners = polygons_.corners, .face_starts = polygons_.starts};
  std::vector<uint32_t> faces, corners, starts{0};
  const auto add_triangles = [&](uint32_t begin, uint32_t end) {
    for (uint32_t face = begin; face < end; ++face) {
      if (mesh.corners[3 * face] == no_index) continue;
      faces.push_back(face);
      corners.insert(corners.end(), {3 * face, 3 * face + 1, 3 * face + 2});
      starts.push_back(corners.size());
    }
  };

  uint32_t first = 0;
  for (size_t index = 0; index < polygons.face_count(); ++index) {
    const CornerRange polygon = polygons.face(index);
    const uint32_t end = first + polygon.size() - 2;
    if (std::equal(&mesh.corners[3 * first], mesh.corners.data() + 3 * end,
                   &base_->corners[3 * first])) {
      faces.push_back(first);
      corners.insert(corners.end(), &polygons.corners[polygon.begin],
                     polygons.corners.data() + polygon.end);
      starts.push_back(corners.size());
    } else {
      add_triangles(first, end);
    }
    first = end;
  }
  add_triangles(first, mesh.face_count());

  mesh.face_materials = select_rows(topology_->face_materials.flat(), faces);
  select_corners(mesh, corners);
  if (corners.size() != 3 * faces.size()) mesh.face_starts = std::move(starts);
}

/// Points that never had a face stay.
Mesh Surface::without_unused_vertices(Mesh mesh, const Context& context) const {
  std::vector<uint8_t> used(mesh.vertex_count()), changed;
  for (const uint32_t vertex : mesh.corners) used[vertex] = 1;
  for (const uint32_t vertex : mesh.lines) used[vertex] = 1;
  std::vector<uint8_t> point_used(mesh.vertex_count());
  for (uint32_t vertex = 0; vertex < used.size(); ++vertex) {
    if (used[vertex]) point_used[topology_->point_of_vertex[vertex]] = 1;
  }
  std::vector<uint32_t> vertices, number(mesh.vertex_count());
  for (uint32_t vertex = 0; vertex < used.size(); ++vertex) {
    const bool loose = topology_->point_of_vertex[vertex] == vertex && !point_used[vertex];
    if (!used[vertex] && !loose) continue;
    number[vertex] = vertices.size();
    vertices.push_back(vertex);
    changed.push_back(vertex >= base_->vertex_count() ||
                      base_->positions[vertex] != mesh.positions[vertex]);
  }
  select_vertices(mesh, vertices);
  for (uint32_t& vertex : mesh.corners.edit()) vertex = number[vertex];
  for (uint32_t& vertex : mesh.lines.edit()) vertex = number[vertex];
  return with_renewed_normals(mesh, changed, context);
}

}  // namespace moulage
