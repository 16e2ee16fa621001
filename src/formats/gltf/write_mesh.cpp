#include "moulage/formats/gltf/write_mesh.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/conform.h"
#include "moulage/formats/gltf/material_fields.h"
#include "moulage/formats/gltf/primitive.h"
#include "moulage/formats/gltf/read_material.h"
#include "moulage/formats/gltf/references.h"
#include "moulage/formats/gltf/write_primitive.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::gltf {
namespace {

template <class T>
Buffer<T> cut(const Buffer<T>& values, Run run, size_t width = 1) {
  if (run.count * width == values.size()) return values;
  const T* first = values.data() + run.first * width;
  return std::vector<T>(first, first + run.count * width);
}

/// One primitive of a mesh whose vertices and faces are still where they were read.
Mesh cut(const Mesh& mesh, const PrimitiveRuns& runs) {
  Mesh part{.positions = cut(mesh.positions, runs.vertices),
            .corners = cut(mesh.corners, runs.corners),
            .lines = cut(mesh.lines, runs.line_ends),
            .crease_angle = mesh.crease_angle};
  if (runs.vertices.first != 0) {
    for (uint32_t& vertex : part.corners.edit()) vertex -= runs.vertices.first;
    for (uint32_t& vertex : part.lines.edit()) vertex -= runs.vertices.first;
  }
  for (Attribute each : mesh.attributes) {
    each.values =
        cut(each.values, each.domain == Domain::Vertex ? runs.vertices : runs.corners, each.width);
    if (!each.values.empty()) part.attributes.push_back(std::move(each));
  }
  return part;
}

/// Those vertices alone, as points.
Mesh select_points(const Mesh& mesh, std::span<const uint32_t> vertices) {
  Mesh part{.positions = mesh.positions, .attributes = mesh.attributes};
  std::erase_if(part.attributes,
                [](const Attribute& each) { return each.domain == Domain::Corner; });
  select_vertices(part, vertices);
  return part;
}

Mesh select_lines(const Mesh& mesh, Run line_ends) {
  Buffer<uint32_t> ends = cut(mesh.lines, line_ends);
  std::vector<uint32_t> vertices(ends.begin(), ends.end());
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  for (uint32_t& end : ends.edit())
    end = std::ranges::lower_bound(vertices, end) - vertices.begin();
  Mesh part = select_points(mesh, vertices);
  part.lines = std::move(ends);
  return part;
}

Mesh select_loose_points(const Mesh& mesh) {
  std::vector<uint8_t> used(mesh.vertex_count());
  for (const uint32_t vertex : mesh.corners) used[vertex] = 1;
  for (const uint32_t vertex : mesh.lines) used[vertex] = 1;
  std::vector<uint32_t> loose;
  for (uint32_t vertex = 0; vertex < used.size(); ++vertex) {
    if (!used[vertex]) loose.push_back(vertex);
  }
  return select_points(mesh, loose);
}

bool same_topology(const Mesh& a, const Mesh& b) {
  return a.vertex_count() == b.vertex_count() && a.triangle_count() == a.face_count() &&
         a.corners == b.corners && a.lines == b.lines &&
         (a.face_materials == b.face_materials ||
          (b.face_materials.empty() && std::ranges::max(a.face_materials) == 0));
}

bool same_attributes(const Mesh& a, const Mesh& b) {
  return a.attributes.size() == b.attributes.size() &&
         std::ranges::all_of(
             a.attributes, [&](const Attribute& each) { return same_attribute(a, b, each.name); });
}

class MeshWriter {
 public:
  MeshWriter(Document& document, const MeshToWrite& job, const WriteOptions& options,
             const Context& context)
      : document_(document),
        job_(job),
        options_(options),
        context_(context),
        stored_(items(job.stored, "primitives")),
        original_(job.imported ? job.imported->geometry.mesh(context) : Mesh()) {}

  Json::array_t write() {
    const bool in_place = job_.imported && same_topology(job_.mesh, original_);
    wants_tangents_ = options_.tangents.value_or(!in_place);
    if (in_place) {
      rewrite_in_place();
    } else {
      write_anew();
    }
    return std::move(primitives_);
  }

 private:
  /// Each primitive has the vertices that it had, so each can be compared with what it was.
  void rewrite_in_place() {
    const Mesh mesh = shaded(job_.mesh);
    const bool unedited = mesh.positions == original_.positions && same_attributes(mesh, original_);
    for (size_t slot = 0; slot < stored_.size(); ++slot) {
      Json& primitive = primitives_.emplace_back(with_material(stored_[slot], slot));
      const PrimitiveRuns& runs = job_.imported->runs[slot];
      const std::optional<int> old_map = job_.imported->normal_map_uv_sets[slot];
      const bool incomplete = lacks_attributes(primitive, old_map);
      const bool drawn = runs.corners.count + runs.line_ends.count != 0 ||
                         (mode_of(primitive) == Mode::Points && runs.vertices.count != 0);
      if (!drawn || (unedited && !incomplete)) continue;

      const Mesh before = without_fillers(cut(original_, runs), primitive);
      Mesh part = without_fillers(cut(mesh, runs), primitive);
      const int uv_set = normal_map_uv_set(document_, primitive).value_or(old_map.value_or(0));
      const bool same_frames = uv_set == old_map.value_or(0) &&
                               part.positions == before.positions &&
                               same_attribute(part, before, attribute::normal) &&
                               same_attribute(part, before, attribute::uv_set(uv_set));
      if (const Attribute* tangents = before.find(attribute::tangent)) {
        if (same_frames && !part.find(attribute::tangent)) part.set(*tangents);
        if (!same_frames && same_attribute(part, before, attribute::tangent)) {
          part.erase(attribute::tangent);
        }
      }
      if (part.positions == before.positions && same_attributes(part, before) && !incomplete) {
        continue;
      }
      finish(primitive, without_pooled_vertices(part), before);
    }
  }

  void write_anew() {
    Mesh surface = job_.mesh;
    surface.lines = {};
    if (job_.imported) surface.erase(attribute::tangent);
    surface = triangulated(shaded(surface));
    std::map<size_t, std::vector<uint32_t>> faces;
    const Buffer<uint32_t>& slots = surface.face_materials;
    if (std::ranges::adjacent_find(slots, std::not_equal_to()) != slots.end()) {
      for (uint32_t face = 0; face < slots.size(); ++face) faces[slots[face]].push_back(face);
    }
    const std::vector<size_t> point_slots = stored_slots([](Mode m) { return m == Mode::Points; });
    if (faces.empty() && !surface.corners.empty()) {
      add(surface.material_of(0), Mode::Triangles, surface);
    }
    for (const auto& [slot, own] : faces) add(slot, Mode::Triangles, select_faces(surface, own));

    const std::vector<size_t> line_slots = stored_slots(has_lines);
    if (job_.mesh.lines.size() == original_.lines.size()) {
      for (const size_t slot : line_slots) {
        add(slot, Mode::Lines, select_lines(job_.mesh, job_.imported->runs[slot].line_ends));
      }
    } else {
      add_to_first(line_slots, Mode::Lines, select_lines(job_.mesh, {0, job_.mesh.lines.size()}));
    }
    if (!point_slots.empty() || (surface.corners.empty() && job_.mesh.lines.empty())) {
      add_to_first(point_slots, Mode::Points, select_loose_points(job_.mesh));
    }
  }

  /// Normals are made before the mesh is cut up, so that materials meet without a crease. A mesh
  /// that came without them is flat in every viewer, and may stay without.
  [[nodiscard]] Mesh shaded(const Mesh& mesh) const {
    const bool stays_flat = job_.imported && mesh.crease_angle == 0;
    if (mesh.corners.empty() || mesh.find(attribute::normal) || stays_flat) return mesh;
    return with_normals(mesh, context_);
  }

  [[nodiscard]] std::vector<size_t> stored_slots(bool (*wanted)(Mode)) const {
    std::vector<size_t> slots;
    for (size_t slot = 0; slot < stored_.size(); ++slot) {
      if (wanted(mode_of(stored_[slot]))) slots.push_back(slot);
    }
    return slots;
  }

  /// Loose lines and points have no material slot, so after a change they cannot be told apart.
  void add_to_first(std::span<const size_t> slots, Mode mode, const Mesh& part) {
    const char* what = mode == Mode::Lines ? "lines" : "points";
    if (!slots.empty() && part.positions.empty()) {
      context_.warn(text("{} has lost its {}", label(), what));
    } else if (slots.size() > 1) {
      context_.warn(text("{} has all its {} in one primitive now", label(), what));
    }
    add(slots.empty() ? 0 : slots[0], mode, part);
  }

  void add(size_t slot, Mode mode, const Mesh& part) {
    if (part.positions.empty()) return;
    const bool descends = slot < stored_.size() &&
                          has_faces(mode_of(stored_[slot])) == has_faces(mode) &&
                          has_lines(mode_of(stored_[slot])) == has_lines(mode);
    Json primitive = with_material(descends ? stored_[slot] : Json::object(), slot);
    for (const auto& [name, content] : members(primitive, "extensions")) {
      if (is_known_extension(name)) continue;
      context_.warn(text("{} has new faces, so its {} may no longer fit it", label(), name));
    }
    finish(primitive, descends ? without_fillers(part, primitive) : part, Mesh());
    primitives_.push_back(std::move(primitive));
  }

  /// Gives the part what its material needs, and writes it.
  void finish(Json& primitive, Mesh part, const Mesh& before) {
    for (int set = 0; set < uv_sets_needed(primitive); ++set) {
      if (part.find(attribute::uv_set(set))) continue;
      context_.warn(text("{} has a texture but no {}, so that is written as zeros", label(),
                         attribute::uv_set(set)));
      part.set(
          {attribute::uv_set(set), Domain::Vertex, 2, std::vector<float>(2 * part.vertex_count())});
    }
    if (part.find(attribute::normal) && !same_attribute(part, before, attribute::normal)) {
      part = with_normals(part, context_);
    }
    const Attribute* own = part.find(attribute::tangent);
    const bool had_tangents = own || has(primitive, "attributes/TANGENT");
    if (!own || !(same_attribute(part, before, attribute::tangent) || are_valid_tangents(*own))) {
      part.erase(attribute::tangent);
      const std::optional<int> map = normal_map_uv_set(document_, primitive);
      const int uv_set = map.value_or(0);
      if (part.corners.empty() || !part.find(attribute::uv_set(uv_set))) {
        if (had_tangents) {
          context_.warn(text("{} loses its tangents: they take faces and UVs to renew", label()));
        }
      } else if (had_tangents || wants_tangents_ || map) {
        part = with_tangent_frames(part, uv_set, context_);
      }
    }
    write_primitive(document_, primitive, part, before, context_);
  }

  [[nodiscard]] Json with_material(Json primitive, size_t slot) const {
    set_field(primitive, "material", job_.materials[slot], no_entry);
    return primitive;
  }

  /// Drops what the part only has because it was joined with other primitives.
  [[nodiscard]] Mesh without_fillers(Mesh part, const Json& primitive) const {
    std::set<std::string> own;
    for (const auto& [name, accessor] : accessors_of(primitive)) own.insert(name);
    std::erase_if(part.attributes, [&](const Attribute& each) {
      if (own.contains(each.name) || !original_.find(each.name)) return false;
      const float filler = filler_of(each.name);
      return each.name == attribute::normal || each.name == attribute::tangent ||
             std::ranges::all_of(each.values, [&](float value) { return value == filler; });
    });
    return part;
  }

  [[nodiscard]] int uv_sets_needed(const Json& primitive) const {
    if (!has(primitive, "material")) return 0;
    const Json& material = document_[List::Materials][whole(primitive, "material")];
    int count = normal_map_uv_set(document_, primitive).value_or(-1) + 1;
    for (const auto& [path, member] : texture_fields) {
      if (has(material, path)) count = std::max(count, uv_set_of(field(material, path)) + 1);
    }
    return count;
  }

  /// Whether it lacks UVs or tangents that it should have. `old_map` is the UV set of
  /// the normal map that it came with.
  [[nodiscard]] bool lacks_attributes(const Json& primitive, std::optional<int> old_map) const {
    const Json& attributes = field(primitive, "attributes");
    const int uv_sets = uv_sets_needed(primitive);
    if (uv_sets > 0 && !has(attributes, attribute::uv_set(uv_sets - 1))) return true;
    const std::optional<int> map = normal_map_uv_set(document_, primitive);
    if (!has_faces(mode_of(primitive))) return false;
    if (has(attributes, attribute::tangent)) return map && *map != old_map.value_or(0);
    return map || (wants_tangents_ && has(attributes, attribute::uv));
  }

  [[nodiscard]] std::string label() const { return text("\"{}\"", job_.name); }

  Document& document_;
  const MeshToWrite& job_;
  const WriteOptions& options_;
  const Context& context_;
  const Json::array_t& stored_;
  const Mesh original_;
  bool wants_tangents_ = false;
  Json::array_t primitives_;
};

}  // namespace

Json write_mesh(Document& document, const MeshToWrite& job, const WriteOptions& options,
                const Context& context) {
  Json::array_t primitives = MeshWriter(document, job, options, context).write();
  if (primitives.empty()) return {};
  Json entry = job.imported ? job.stored : Json{{"name", job.name}};
  entry["primitives"] = std::move(primitives);
  if (target_count(entry) != target_count(job.stored)) entry.erase("weights");
  return entry;
}

size_t target_count(const Json& mesh) {
  const Json::array_t& primitives = items(mesh, "primitives");
  return primitives.empty() ? 0 : items(primitives[0], "targets").size();
}

}  // namespace moulage::gltf
