#include "moulage/formats/gltf/write_primitive.h"

#include <algorithm>
#include <numeric>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/conform.h"
#include "moulage/formats/gltf/primitive.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"
#include "moulage/tangents/mesh_tangents.h"

namespace moulage::gltf {
namespace {

Buffer<float> float_positions(const Mesh& mesh, const Context& context) {
  std::vector<float> values(3 * mesh.vertex_count());
  const Vec3* positions = mesh.positions.data();
  context.parallel_each(mesh.vertex_count(), 1 << 16, [&](size_t vertex) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!(std::abs(positions[vertex][axis]) <= std::numeric_limits<float>::max())) {
        fail("a vertex is too far out for glTF's 32-bit numbers");
      }
      values[3 * vertex + axis] = static_cast<float>(positions[vertex][axis]);
    }
  });
  return values;
}

Elements encode_attribute(const Attribute& values, Encoding wanted) {
  if (!values.name.starts_with("JOINTS_")) return encode_rows(values.values, values.width, wanted);
  const bool wide = wanted.component == Component::U16 || std::ranges::max(values.values) > 255;
  return encode_rows(values.values, values.width, {wide ? Component::U16 : Component::U8});
}

bool is_in_order(const Buffer<uint32_t>& indices, size_t vertex_count) {
  uint32_t next = 0;
  return indices.size() == vertex_count &&
         std::ranges::all_of(indices, [&](uint32_t index) { return index == next++; });
}

void write_indices(Document& document, Json& primitive, const Mesh& mesh) {
  const Buffer<uint32_t>& indices = mesh.corners.empty() ? mesh.lines : mesh.corners;
  Mode mode = mesh.corners.empty() ? Mode::Lines : Mode::Triangles;
  if (indices.empty()) mode = Mode::Points;
  if (mode != mode_of(primitive)) primitive["mode"] = static_cast<int>(mode);
  if (indices.empty() ||
      (!has(primitive, "indices") && is_in_order(indices, mesh.vertex_count()))) {
    primitive.erase("indices");
  } else {
    primitive["indices"] =
        add_accessor(document, encode_indices(indices, mesh.vertex_count()), AccessorUse::Indices);
  }
}

/// The attributes whose accessors can stay as they are.
std::set<std::string> reusable_attributes(const Document& document, const Json& primitive,
                                          const Mesh& mesh, const Mesh& stored) {
  std::set<std::string> names;
  if (is_compressed(document, primitive)) return names;
  const auto accessors = accessors_of(primitive);
  for (const auto& [name, accessor] : accessors) {
    const bool same = name == position_name ? mesh.positions == stored.positions
                                            : mesh.find(name) && same_attribute(mesh, stored, name);
    if (same) names.insert(name);
  }
  if (names.size() == accessors.size()) return names;
  // One that is interleaved with stale ones would keep their bytes in the file.
  for (const auto& [name, accessor] : accessors) {
    const Elements layout = layout_of(document, document[List::Accessors][accessor]);
    if (layout.stride > padded(layout.element_size())) names.erase(name);
  }
  return names;
}

/// Sets the primitive's attributes and morph targets. Those that it had keep their order.
void set_accessors(Json& primitive, const std::vector<std::pair<std::string, size_t>>& accessors) {
  std::map<std::string, size_t> unset(accessors.begin(), accessors.end());
  Json attributes;
  Json targets = Json::array();
  for (const auto& order : {accessors_of(primitive), accessors}) {
    for (const auto& [name, old] : order) {
      const auto found = unset.extract(name);
      if (!found) continue;
      const AttributeName parts(name);
      (parts.target ? targets[*parts.target] : attributes)[parts.semantic] = found.mapped();
    }
  }
  for (Json& target : targets) {
    if (target.is_null()) target = Json::object();
  }
  primitive["attributes"] = std::move(attributes);
  set_field(primitive, "targets", std::move(targets), Json::array());
}

/// Viewers shade a morphed flat mesh by its morphed faces. Once it has normals, they must morph.
void add_morph_normals(Mesh& mesh, const Context& context) {
  const Mesh rest = mesh;
  const Attribute& normals = *rest.find(attribute::normal);
  for (const Attribute& offsets : rest.attributes) {
    const AttributeName name(offsets.name);
    if (!name.target || name.semantic != position_name || offsets.domain != Domain::Vertex)
      continue;
    Mesh morphed{.positions = rest.positions, .corners = rest.corners, .crease_angle = 0};
    const float* offset = offsets.values.data();
    for (Vec3& position : morphed.positions.edit()) {
      for (int axis = 0; axis < 3; ++axis) position[axis] += *offset++;
    }
    morphed = with_normals(morphed, context);
    std::vector<float> turns(3 * rest.corners.size());
    for (size_t i = 0; i < turns.size(); ++i) {
      turns[i] = morphed.at_corner(morphed.attributes[0], i / 3)[i % 3] -
                 rest.at_corner(normals, i / 3)[i % 3];
    }
    mesh.set({AttributeName(*name.target, attribute::normal).joined(), Domain::Corner, 3,
              std::move(turns)});
  }
}

}  // namespace

void write_primitive(Document& document, Json& primitive, const Mesh& mesh, const Mesh& stored,
                     const Context& context) {
  Mesh split = split_at_seams(mesh, context);
  const bool keeps_indices = !is_compressed(document, primitive) &&
                             split.vertex_count() == stored.vertex_count() &&
                             split.corners == stored.corners && split.lines == stored.lines;
  std::set<std::string> reused = reusable_attributes(document, primitive, split, stored);
  conform_attributes(split, reused, context);

  std::map<std::string, size_t> old;
  for (const auto& [name, accessor] : accessors_of(primitive)) old[name] = accessor;
  std::vector<std::pair<std::string, size_t>> accessors;
  const auto write = [&](const Attribute& values) {
    context.check_cancelled();
    const Json before =
        old.contains(values.name) ? document[List::Accessors][old[values.name]] : Json();
    const Encoding wanted = before.is_null() ? Encoding() : layout_of(document, before).encoding;
    const bool bounded = AttributeName(values.name).semantic == position_name;
    const size_t index = add_accessor(document, encode_attribute(values, wanted),
                                      bounded ? AccessorUse::Positions : AccessorUse::Vertices);
    for (const char* key : {"name", "extras"}) {
      if (has(before, key)) document[List::Accessors][index][key] = before[key];
    }
    return index;
  };
  const std::string position(position_name);
  accessors.emplace_back(
      position, reused.contains(position)
                    ? old[position]
                    : write({position, Domain::Vertex, 3, float_positions(split, context)}));
  for (const Attribute& each : split.attributes) {
    accessors.emplace_back(each.name, reused.contains(each.name) ? old[each.name] : write(each));
  }
  set_accessors(primitive, accessors);
  if (!keeps_indices) write_indices(document, primitive, split);
  erase_field(primitive, draco_path);
}

bool is_compressed(const Document& document, const Json& primitive) {
  if (has(primitive, draco_path)) return true;
  if (!has(primitive, "attributes/POSITION")) return false;
  const Json& positions = document[List::Accessors][whole(primitive, "attributes/POSITION")];
  return has(positions, "bufferView") &&
         !meshopt_path(document[List::Views][whole(positions, "bufferView")]).empty();
}

bool same_attribute(const Mesh& a, const Mesh& b, std::string_view name) {
  const Attribute* in_a = a.find(name);
  const Attribute* in_b = b.find(name);
  if (!in_a || !in_b) return in_a == in_b;
  return in_a->domain == in_b->domain && in_a->width == in_b->width && in_a->values == in_b->values;
}

Mesh with_tangent_frames(const Mesh& triangles, int uv_set, const Context& context) {
  if (triangles.find(attribute::normal)) return with_tangents(triangles, uv_set, context);
  Mesh shaded = with_normals(triangles, context);
  if (triangles.crease_angle == 0) add_morph_normals(shaded, context);
  return with_tangents(shaded, uv_set, context);
}

Mesh without_pooled_vertices(const Mesh& triangles) {
  std::vector<uint8_t> used(triangles.vertex_count());
  for (const uint32_t vertex : triangles.corners) used[vertex] = 1;
  const size_t count = std::ranges::count(used, 1);
  if (count == 0 || 2 * count > used.size()) return triangles;
  std::vector<uint32_t> faces(triangles.face_count());
  std::iota(faces.begin(), faces.end(), 0);
  return select_faces(triangles, faces);
}

}  // namespace moulage::gltf
