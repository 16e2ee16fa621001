#include <algorithm>
#include <set>
#include <utility>

#include "moulage/core/color.h"
#include "moulage/core/error.h"
#include "moulage/formats/common/distinct_values.h"
#include "moulage/formats/common/exporting.h"
#include "moulage/formats/common/importing.h"
#include "moulage/formats/common/row_writer.h"
#include "moulage/formats/obj/groups.h"
#include "moulage/formats/obj/mtl.h"
#include "moulage/formats/obj/obj.h"
#include "moulage/mesh/normals.h"

namespace moulage {
namespace {

using namespace formats;

/// The distinct materials of all the meshes, under distinct names.
class MaterialTable {
 public:
  std::string name_of(const Material& material) {
    const size_t index = std::ranges::find(originals_, material) - originals_.begin();
    if (index == originals_.size()) {
      const std::string wanted = material.name.empty() ? "material" : one_line(material.name);
      std::string name = wanted;
      for (size_t n = index + 1; !names_.insert(name).second; ++n) name = text("{}_{}", wanted, n);
      originals_.push_back(material);
      renamed.push_back(material);
      renamed.back().name = name;
    }
    return renamed[index].name;
  }

  std::vector<Material> renamed;

 private:
  std::vector<Material> originals_;
  std::set<std::string> names_;
};

/// A mesh's `vt` or `vn` lines, and the one that each corner uses.
template <class Vector>
struct CornerList {
  std::vector<Vector> values;
  Buffer<uint32_t> indices;

  CornerList(const Mesh& mesh, std::string_view name) {
    const Attribute* source = mesh.find(name);
    if (!source) return;
    const auto value = [&](size_t row) {
      Vector vector;
      std::copy_n(source->row(row), Vector::length(), &vector.x);
      return std::isfinite(dot(vector, vector)) ? vector : Vector(0);
    };
    if (source->domain == Domain::Vertex) {
      values.resize(mesh.vertex_count());
      for (size_t vertex = 0; vertex < values.size(); ++vertex) values[vertex] = value(vertex);
      indices = mesh.corners;
      return;
    }
    // Most corners repeat the last value at their vertex, which spares them the hash table.
    DistinctValues<Vector> distinct;
    std::vector<uint32_t> last(mesh.vertex_count(), no_index), found(mesh.corners.size());
    for (size_t corner = 0; corner < found.size(); ++corner) {
      uint32_t& index = last[mesh.corners[corner]];
      const Vector here = value(corner);
      if (index == no_index || distinct.values[index] != here) index = distinct.index_of(here);
      found[corner] = index;
    }
    values = std::move(distinct.values);
    indices = std::move(found);
  }
};

class ObjWriter {
 public:
  ObjWriter(OutputFile& file, const Context& context) : file_(file), context_(context) {}

  /// `materials` names each slot, or is empty where the file has none.
  void write(const WorldMesh& part, std::span<const std::string> materials) {
    // Readers crease at one fixed angle or not at all, so finer creases need normals.
    const bool faceted = part.mesh.crease_angle < polygon_crease_angle &&
                         !part.mesh.corners.empty() && !part.mesh.find(attribute::normal);
    const Mesh mesh = faceted ? with_normals(part.mesh, context_) : part.mesh;
    const std::span<const ObjMarker> groups = groups_of(*part.object);
    if (groups.empty() || groups[0].face > 0 || !groups[0].text.starts_with('o')) {
      file_.write(text("o {}\n", part.object->name.empty() ? "mesh" : one_line(part.object->name)));
    }
    write_vertices(mesh);
    const CornerList<Vec2f> uvs(mesh, attribute::uv);
    write_rows(file_, uvs.values.size(), context_, [&](size_t index, RowBuffer& out) {
      put_row("vt", Vec2f(uvs.values[index].x, 1 - uvs.values[index].y), out);
    });
    const CornerList<Vec3f> normals(mesh, attribute::normal);
    write_rows(file_, normals.values.size(), context_,
               [&](size_t index, RowBuffer& out) { put_row("vn", normals.values[index], out); });

    const bool smooth = mesh.crease_angle > polygon_crease_angle || !normals.values.empty();
    if (smooth != std::exchange(smooth_, smooth)) file_.write(smooth ? "s 1\n" : "s off\n");
    write_rows(file_, mesh.face_count(), context_, [&](size_t face, RowBuffer& out) {
      for (const ObjMarker& group : std::ranges::equal_range(groups, face, {}, &ObjMarker::face)) {
        out.put(text("{} {}\n", group.text[0], one_line(group.text.substr(2))));
      }
      const uint32_t slot = mesh.material_of(face);
      if (!materials.empty() && (face == 0 || slot != mesh.material_of(face - 1))) {
        out.put(text("usemtl {}\n", materials[slot]));
      }
      put_face(mesh, mesh.face(face), uvs.indices, normals.indices, out);
    });
    write_rows(file_, mesh.lines.size() / 2, context_, [&](size_t line, RowBuffer& out) {
      out.put("l");
      for (const size_t end : {0, 1})
        out.put_number(' ', first_vertex_ + mesh.lines[2 * line + end]);
      out.put("\n");
    });
    first_vertex_ += mesh.vertex_count();
    first_uv_ += uvs.values.size();
    first_normal_ += normals.values.size();
  }

 private:
  [[nodiscard]] std::span<const ObjMarker> groups_of(const Object& object) const {
    const auto* groups = dynamic_cast<const ObjGroups*>(object.origin.source.get());
    if (!groups || groups->corners != object.geometry.mesh(context_).corners) return {};
    return groups->statements;
  }

  template <class Vector>
  static void put_row(std::string_view keyword, const Vector& value, RowBuffer& out) {
    out.put(keyword);
    for (int axis = 0; axis < Vector::length(); ++axis) out.put_number(' ', value[axis]);
    out.put("\n");
  }

  void write_vertices(const Mesh& mesh) {
    const Attribute* colors = mesh.find(attribute::color);
    // A `v` line has one colour, so where corners disagree the last of them gives it.
    std::vector<uint32_t> color_rows;
    if (colors && colors->domain == Domain::Corner) {
      color_rows.resize(mesh.vertex_count());
      for (size_t c = 0; c < mesh.corners.size(); ++c) color_rows[mesh.corners[c]] = c;
    }
    write_rows(file_, mesh.vertex_count(), context_, [&](size_t vertex, RowBuffer& out) {
      out.put("v");
      for (int axis = 0; axis < 3; ++axis) out.put_number(' ', mesh.positions[vertex][axis]);
      if (colors && !colors->values.empty()) {
        const float* rgb = colors->row(color_rows.empty() ? vertex : color_rows[vertex]);
        for (const float linear : std::span(rgb, 3)) {
          out.put_number(' ', static_cast<float>(srgb_from_linear(std::clamp(linear, 0.f, 1.f))));
        }
      }
      out.put("\n");
    });
  }

  void put_face(const Mesh& mesh, CornerRange face, std::span<const uint32_t> uvs,
                std::span<const uint32_t> normals, RowBuffer& out) const {
    out.put("f");
    for (uint32_t corner = face.begin; corner < face.end; ++corner) {
      out.put_number(' ', first_vertex_ + mesh.corners[corner]);
      if (!uvs.empty()) out.put_number('/', first_uv_ + uvs[corner]);
      if (normals.empty()) continue;
      if (uvs.empty()) out.put("/");
      out.put_number('/', first_normal_ + normals[corner]);
    }
    out.put("\n");
  }

  OutputFile& file_;
  const Context& context_;
  size_t first_vertex_ = 1, first_uv_ = 1, first_normal_ = 1;
  bool smooth_ = false;
};

}  // namespace

void write_obj(const Scene& scene, const std::filesystem::path& path, const Context& context) {
  std::vector<WorldMesh> parts = world_meshes(scene, path, context);
  LeftOut left_out;
  left_out.strip(parts, {attribute::normal, attribute::uv, attribute::color});
  bool has_materials = false;
  for (const WorldMesh& part : parts) {
    for (const Material& material : part.materials) has_materials |= !is_plain(material, part.mesh);
    const Attribute* colors = part.mesh.find(attribute::color);
    if (colors && colors->width == 4) left_out.add("the alpha of vertex colours");
    if (colors && colors->domain == Domain::Corner) left_out.add("hard edges between colours");
  }

  OutputSet files(path);
  std::vector<std::vector<std::string>> slot_names(parts.size());
  if (has_materials) {
    MaterialTable table;
    for (size_t i = 0; i < parts.size(); ++i) {
      for (const Material& each : parts[i].materials) slot_names[i].push_back(table.name_of(each));
    }
    files.model().write(
        text("mtllib {}\n", write_materials(table.renamed, files, left_out, context)));
  }
  ObjWriter writer(files.model(), context);
  for (size_t i = 0; i < parts.size(); ++i) writer.write(parts[i], slot_names[i]);
  files.commit();
  left_out.warn(path, "OBJ", context);
}

}  // namespace moulage
