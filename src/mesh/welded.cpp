#include "moulage/mesh/welded.h"

#include <algorithm>

#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"

namespace moulage {
namespace {

void move_seams_to_corners(Mesh& mesh, std::span<const uint32_t> points) {
  const auto has_seam = [&](const Attribute& each) {
    return each.domain == Domain::Vertex && std::ranges::any_of(mesh.corners, [&](uint32_t v) {
             return points[v] != v &&
                    !std::equal(each.row(v), each.row(v) + each.width, each.row(points[v]));
           });
  };
  // Joints and weights mean something only together.
  const bool skin_has_seam = std::ranges::any_of(mesh.attributes, [&](const Attribute& each) {
    return each.transfer == Transfer::Skin && has_seam(each);
  });
  for (Attribute& each : mesh.attributes) {
    if (each.transfer == Transfer::Skin ? !skin_has_seam : !has_seam(each)) continue;
    each.values = select_rows(each.values, mesh.corners, each.width);
    each.domain = Domain::Corner;
  }
}

void drop_collapsed_edges(Mesh& mesh) {
  std::vector<uint32_t> corners, faces, starts{0};
  for (uint32_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t c = face.begin, before = face.end - 1; c < face.end; before = c++) {
      if (mesh.corners[c] != mesh.corners[before]) corners.push_back(c);
    }
    if (corners.size() < starts.back() + 3) {
      corners.resize(starts.back());
    } else {
      faces.push_back(index);
      starts.push_back(corners.size());
    }
  }
  if (corners.size() == mesh.corners.size()) return;
  mesh.face_starts = corners.size() == 3 * faces.size() ? Buffer<uint32_t>() : std::move(starts);
  mesh.face_materials = select_rows(mesh.face_materials, faces);
  select_corners(mesh, corners);
}

}  // namespace

Mesh welded(const Mesh& mesh, const Context& context) {
  const Buffer<uint32_t> points = weld(mesh.positions, context);
  Mesh result = mesh;
  move_seams_to_corners(result, points);
  result.corners = select_rows(points, mesh.corners);
  result.lines = select_rows(points, mesh.lines);
  drop_collapsed_edges(result);
  drop_unused_vertices(result);
  return result;
}

void drop_unused_vertices(Mesh& mesh) {
  std::vector<uint32_t> number(mesh.vertex_count(), no_index), kept;
  for (const Buffer<uint32_t>& indices : {mesh.corners, mesh.lines}) {
    for (const uint32_t vertex : indices) number[vertex] = 0;
  }
  for (uint32_t vertex = 0; vertex < number.size(); ++vertex) {
    if (number[vertex] == no_index) continue;
    number[vertex] = kept.size();
    kept.push_back(vertex);
  }
  if (kept.size() == mesh.vertex_count()) return;
  const Buffer<uint32_t> numbers = std::move(number);
  mesh.corners = select_rows(numbers, mesh.corners);
  mesh.lines = select_rows(numbers, mesh.lines);
  select_vertices(mesh, kept);
}

}  // namespace moulage
