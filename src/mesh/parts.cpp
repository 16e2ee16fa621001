#include "moulage/mesh/parts.h"

#include <algorithm>

namespace moulage {
namespace {

void select_attribute_rows(Mesh& mesh, Domain domain, std::span<const uint32_t> rows) {
  for (Attribute& each : mesh.attributes) {
    if (each.domain == domain) each.values = select_rows(each.values, rows, each.width);
  }
}

/// Appends an array that may be empty, meaning zeros, to one that so far stands for `before`
/// values.
template <class T>
void append_optional(Buffer<T>& all, size_t before, const Buffer<T>& part, size_t count) {
  if (all.empty() && part.empty()) return;
  std::vector<T>& values = all.edit();
  values.resize(before);
  values.insert(values.end(), part.begin(), part.end());
  values.resize(before + count);
}

void append_indices(Buffer<uint32_t>& all, const Buffer<uint32_t>& part, size_t offset) {
  std::vector<uint32_t>& indices = all.edit();
  for (const uint32_t index : part) indices.push_back(index + offset);
}

void append_attribute(Attribute& all, const Mesh& part) {
  const Attribute* own = part.find(all.name);
  const bool on_corners = all.domain == Domain::Corner;
  const size_t rows = on_corners ? part.corners.size() : part.vertex_count();
  std::vector<float>& values = all.values.edit();
  const size_t first = values.size();
  values.resize(first + rows * all.width, all.name.starts_with("COLOR_") ? 1.0f : 0.0f);
  for (size_t row = 0; own && row < rows; ++row) {
    std::copy_n(on_corners ? part.at_corner(*own, row) : own->row(row), own->width,
                &values[first + row * all.width]);
  }
}

/// Every attribute of any of the meshes, without values, in a form that can hold them all.
std::vector<Attribute> common_attributes(std::span<const Mesh> meshes) {
  std::vector<Attribute> all;
  for (const Mesh& mesh : meshes) {
    for (const Attribute& each : mesh.attributes) {
      const auto known = std::ranges::find(all, each.name, &Attribute::name);
      if (known == all.end()) {
        all.push_back({each.name, each.domain, each.width, {}, each.transfer});
      } else {
        known->width = std::max(known->width, each.width);
        if (each.domain == Domain::Corner) known->domain = Domain::Corner;
      }
    }
  }
  return all;
}

}  // namespace

void select_vertices(Mesh& mesh, std::span<const uint32_t> vertices) {
  mesh.positions = select_rows(mesh.positions, vertices);
  mesh.mask = select_rows(mesh.mask, vertices);
  mesh.hidden = select_rows(mesh.hidden, vertices);
  select_attribute_rows(mesh, Domain::Vertex, vertices);
}

void select_corners(Mesh& mesh, std::span<const uint32_t> corners) {
  mesh.corners = select_rows(mesh.corners, corners);
  select_attribute_rows(mesh, Domain::Corner, corners);
}

Mesh select_faces(const Mesh& mesh, std::span<const uint32_t> faces) {
  std::vector<uint32_t> corners, starts{0};
  for (const uint32_t index : faces) {
    const CornerRange face = mesh.face(index);
    for (uint32_t corner = face.begin; corner < face.end; ++corner) corners.push_back(corner);
    if (!mesh.face_starts.empty()) starts.push_back(corners.size());
  }
  Mesh result = mesh;
  result.lines = {};
  result.face_starts = corners.size() == 3 * faces.size() ? Buffer<uint32_t>() : std::move(starts);
  result.face_materials = select_rows(mesh.face_materials, faces);
  select_corners(result, corners);

  // Numbering only the span in use keeps the cost down when a mesh is cut into many parts.
  std::vector<uint32_t> vertices;
  if (!faces.empty()) {
    const auto [lowest, highest] = std::ranges::minmax(result.corners);
    std::vector<uint32_t> number(highest - lowest + 1, no_index);
    for (const uint32_t vertex : result.corners) number[vertex - lowest] = 0;
    for (uint32_t i = 0; i < number.size(); ++i) {
      if (number[i] == no_index) continue;
      number[i] = vertices.size();
      vertices.push_back(lowest + i);
    }
    for (uint32_t& vertex : result.corners.edit()) vertex = number[vertex - lowest];
  }
  select_vertices(result, vertices);
  return result;
}

Mesh joined(std::span<const Mesh> meshes) {
  if (meshes.size() == 1) return meshes[0];
  Mesh all;
  all.attributes = common_attributes(meshes);
  const auto has_polygons = [](const Mesh& mesh) { return !mesh.face_starts.empty(); };
  if (std::ranges::any_of(meshes, has_polygons)) all.face_starts = {0};

  for (const Mesh& part : meshes) {
    const size_t vertices = all.vertex_count();
    append_optional(all.face_materials, all.face_count(), part.face_materials, part.face_count());
    append_optional(all.mask, vertices, part.mask, part.vertex_count());
    append_optional(all.hidden, vertices, part.hidden, part.vertex_count());
    append_optional(all.positions, vertices, part.positions, part.vertex_count());
    for (size_t face = 0; has_polygons(all) && face < part.face_count(); ++face) {
      all.face_starts.edit().push_back(all.corners.size() + part.face(face).end);
    }
    append_indices(all.corners, part.corners, vertices);
    append_indices(all.lines, part.lines, vertices);
    for (Attribute& each : all.attributes) append_attribute(each, part);
    all.crease_angle = std::min(all.crease_angle, part.crease_angle);
  }
  return all;
}

}  // namespace moulage
