#include <algorithm>

#include "moulage/core/color.h"
#include "moulage/core/error.h"
#include "moulage/formats/common/exporting.h"
#include "moulage/formats/common/row_writer.h"
#include "moulage/formats/ply/ply.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"

namespace moulage {
namespace {

using namespace formats;

/// All the meshes as one, with attributes on its vertices, which is where most programs look.
Mesh single_mesh(std::span<const WorldMesh> parts, const Context& context) {
  const bool normals = std::ranges::any_of(
      parts, [](const WorldMesh& part) { return part.mesh.find(attribute::normal) != nullptr; });
  std::vector<Mesh> meshes;
  for (const WorldMesh& part : parts) {
    meshes.push_back(
        split_at_seams(normals ? with_normals(part.mesh, context) : part.mesh, context));
  }
  return meshes.size() == 1 ? meshes[0] : joined(meshes);
}

/// The colour image that every material has, if they have the same. PLY can name one.
const Image* shared_image(std::span<const WorldMesh> parts, LeftOut& left_out) {
  const Image* image = parts[0].materials[0].color_texture.image.get();
  for (const WorldMesh& part : parts) {
    for (const Material& material : part.materials) {
      const Texture& texture = material.color_texture;
      if (texture.image.get() != image || texture.uv_set != 0 || texture.rotation != 0 ||
          texture.offset != Vec2(0) || texture.scale != Vec2(1)) {
        image = nullptr;
      }
    }
  }
  for (const WorldMesh& part : parts) {
    for (const Material& material : part.materials) {
      const Material held{
          .name = material.name, .color = Vec4(1), .color_texture = material.color_texture};
      if (is_plain(material, part.mesh) || (image && material == held)) continue;
      left_out.add(image ? "materials, apart from their colour texture" : "materials");
    }
  }
  return image;
}

uint8_t byte_of(double fraction) { return std::lrint(255 * std::clamp(fraction, 0.0, 1.0)); }

/// Which columns the file has. Wider types are used only where the usual ones would lose data.
struct Columns {
  const Attribute *normals, *uvs, *colors;
  bool doubles = false;
  bool long_faces = false;

  explicit Columns(const Mesh& mesh)
      : normals(mesh.find(attribute::normal)),
        uvs(mesh.find(attribute::uv)),
        colors(mesh.find(attribute::color)) {
    doubles =
        std::ranges::any_of(mesh.positions, [](const Vec3& p) { return Vec3(Vec3f(p)) != p; });
    for (size_t face = 1; face < mesh.face_starts.size(); ++face) {
      long_faces |= mesh.face(face - 1).size() > 255;
    }
  }
};

std::string element_lines(const Mesh& mesh, const Columns& columns) {
  std::string lines = text("element vertex {}\n", mesh.vertex_count());
  const auto add = [&](std::string_view type, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) lines += text("property {} {}\n", type, name);
  };
  add(columns.doubles ? "double" : "float", {"x", "y", "z"});
  if (columns.normals) add("float", {"nx", "ny", "nz"});
  if (columns.uvs) add("float", {"s", "t"});
  if (columns.colors) add("uchar", {"red", "green", "blue"});
  if (columns.colors && columns.colors->width == 4) add("uchar", {"alpha"});
  lines += text("element face {}\n", mesh.face_count());
  add(columns.long_faces ? "list uint uint" : "list uchar uint", {"vertex_indices"});
  if (!mesh.lines.empty()) {
    lines += text("element edge {}\n", mesh.lines.size() / 2);
    add("uint", {"vertex1", "vertex2"});
  }
  return lines;
}

void put_vertex(const Mesh& mesh, const Columns& columns, size_t vertex, RowBuffer& out) {
  if (columns.doubles) {
    out.put_binary(mesh.positions[vertex]);
  } else {
    out.put_binary(Vec3f(mesh.positions[vertex]));
  }
  if (columns.normals) {
    const float* normal = columns.normals->row(vertex);
    out.put_binary(Vec3f(normal[0], normal[1], normal[2]));
  }
  if (columns.uvs) {
    const float* uv = columns.uvs->row(vertex);
    out.put_binary(Vec2f(uv[0], 1 - uv[1]));
  }
  if (columns.colors) {
    const float* color = columns.colors->row(vertex);
    for (const float linear : std::span(color, 3))
      out.put_binary(byte_of(srgb_from_linear(linear)));
    if (columns.colors->width == 4) out.put_binary(byte_of(color[3]));
  }
}

}  // namespace

void write_ply(const Scene& scene, const std::filesystem::path& path, const Context& context) {
  std::vector<WorldMesh> parts = world_meshes(scene, path, context);
  LeftOut left_out;
  left_out.strip(parts, {attribute::normal, attribute::uv, attribute::color});
  const Mesh mesh = single_mesh(parts, context);
  const Columns columns(mesh);

  OutputSet files(path);
  OutputFile& file = files.model();
  file.write("ply\nformat binary_little_endian 1.0\n");
  if (const Image* image = shared_image(parts, left_out)) {
    file.write(text("comment TextureFile {}\n", files.add("texture", *image, context)));
  }
  file.write(element_lines(mesh, columns) + "end_header\n");
  write_rows(file, mesh.vertex_count(), context,
             [&](size_t vertex, RowBuffer& out) { put_vertex(mesh, columns, vertex, out); });
  write_rows(file, mesh.face_count(), context, [&](size_t index, RowBuffer& out) {
    const CornerRange face = mesh.face(index);
    if (columns.long_faces) {
      out.put_binary(face.size());
    } else {
      out.put_binary(static_cast<uint8_t>(face.size()));
    }
    for (const uint32_t vertex : mesh.corners.span().subspan(face.begin, face.size())) {
      out.put_binary(vertex);
    }
  });
  write_rows(file, mesh.lines.size(), context,
             [&](size_t end, RowBuffer& out) { out.put_binary(mesh.lines[end]); });
  files.commit();
  left_out.warn(path, "PLY", context);
}

}  // namespace moulage
