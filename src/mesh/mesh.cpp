#include "moulage/mesh/mesh.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage {
namespace {

void check_length(std::string_view what, size_t length, size_t expected) {
  if (length != expected) fail("{} has {} values, and needs {}", what, length, expected);
}

void check_indices(std::string_view what, std::span<const uint32_t> indices, size_t vertex_count) {
  for (const uint32_t index : indices) {
    if (index >= vertex_count) {
      fail("a {} uses vertex {}, but there are only {} vertices", what, index, vertex_count);
    }
  }
}

}  // namespace

const Attribute* Mesh::find(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

void Mesh::set(Attribute value) {
  const auto found = std::ranges::find(attributes, value.name, &Attribute::name);
  (found == attributes.end() ? attributes.emplace_back() : *found) = std::move(value);
}

void Mesh::erase(std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found != attributes.end()) attributes.erase(found);
}

Box Mesh::bounds() const {
  Box box;
  for (const Vec3& position : positions) box.add(position);
  return box;
}

void validate(const Mesh& mesh) { validate(mesh, mesh.vertex_count()); }

void validate(const Mesh& mesh, size_t vertices) {
  if (std::max(vertices, mesh.corners.size()) >= no_index) fail("the mesh is too large to index");
  for (size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    const Vec3& p = mesh.positions[vertex];
    if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) {
      fail("vertex {} is at ({}, {}, {}), which is not finite", vertex, p.x, p.y, p.z);
    }
  }
  check_indices("face", mesh.corners, vertices);
  check_indices("line", mesh.lines, vertices);
  if (mesh.lines.size() % 2 != 0) fail("the last line has only one end");

  size_t corners = 0;
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    if (face.begin != corners || face.end < corners + 3) fail("face {} has under 3 corners", index);
    corners = face.end;
  }
  check_length("the list of corners", mesh.corners.size(), corners);
  if (!mesh.face_materials.empty()) {
    check_length("the list of materials", mesh.face_materials.size(), mesh.face_count());
  }
  if (!mesh.mask.empty()) check_length("the mask", mesh.mask.size(), vertices);
  if (!mesh.hidden.empty()) check_length("the hidden set", mesh.hidden.size(), vertices);
  for (const Attribute& each : mesh.attributes) {
    check_length(each.name, each.values.size(),
                 each.width * (each.domain == Domain::Vertex ? vertices : corners));
  }
}

}  // namespace moulage
