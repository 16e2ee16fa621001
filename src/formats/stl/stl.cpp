#include "moulage/formats/stl/stl.h"

#include "moulage/core/error.h"
#include "moulage/formats/common/distinct_values.h"
#include "moulage/formats/common/exporting.h"
#include "moulage/formats/common/importing.h"
#include "moulage/formats/common/mapped_file.h"
#include "moulage/formats/common/pieces.h"
#include "moulage/formats/common/row_writer.h"
#include "moulage/formats/common/text_reader.h"
#include "moulage/mesh/triangulate.h"

namespace moulage {
namespace {

using namespace formats;

constexpr size_t title_size = 80;
constexpr size_t header_size = title_size + sizeof(uint32_t);
constexpr size_t facet_size = 4 * sizeof(Vec3f) + sizeof(uint16_t);
/// STL mostly holds machined parts, whose chamfers should stay sharp.
constexpr double stl_crease_angle = 30;

/// Triangles that are welded among themselves. That is done in parallel and within the cache, and
/// leaves a sixth of the corners for the weld across pieces.
struct Piece {
  std::vector<Vec3> positions;
  std::vector<uint32_t> corners;
};

/// Returns the distinct positions, and renumbers the pieces' corners to match.
std::vector<Vec3> weld_pieces(std::span<Piece> pieces, const Context& context) {
  DistinctValues<Vec3> vertices;
  size_t most = 0;
  for (const Piece& piece : pieces) most += piece.positions.size();
  check_indexable(most, "vertices");
  vertices.values.reserve(most);
  std::vector<uint32_t> renumbered;
  for (Piece& piece : pieces) {
    context.check_cancelled();
    renumbered.clear();
    for (const Vec3& position : piece.positions) renumbered.push_back(vertices.index_of(position));
    for (uint32_t& corner : piece.corners) corner = renumbered[corner];
    piece.positions = std::vector<Vec3>();
  }
  return std::move(vertices.values);
}

Mesh mesh_of(std::vector<Piece> pieces, const Context& context) {
  Mesh mesh{.positions = weld_pieces(pieces, context),
            .corners = gather(pieces, &Piece::corners),
            .crease_angle = stl_crease_angle};
  check_indexable(mesh.corners.size(), "corners");
  if (mesh.corners.empty()) fail("it has no triangles");
  return mesh;
}

std::vector<Piece> parse_binary(const MappedFile& file, size_t count, const Context& context) {
  constexpr size_t grain = 1 << 14;
  std::vector<Piece> pieces((count + grain - 1) / grain);
  const std::string_view facets = file.bytes().substr(header_size, count * facet_size);
  parse_pieces(pieces.size(), context, [&](size_t index) {
    const std::string_view bytes = facets.substr(index * grain * facet_size, grain * facet_size);
    DistinctValues<Vec3f> vertices;
    std::vector<uint32_t> corners(bytes.size() / facet_size * 3);
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      Vec3f p;
      std::memcpy(&p, &bytes[corner / 3 * facet_size + (corner % 3 + 1) * sizeof p], sizeof p);
      if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) {
        fail("triangle {} has a corner at ({}, {}, {}), which is not finite",
             index * grain + corner / 3, p.x, p.y, p.z);
      }
      corners[corner] = vertices.index_of(p);
    }
    pieces[index] = {{vertices.values.begin(), vertices.values.end()}, std::move(corners)};
    file.release(bytes);
  });
  return pieces;
}

std::vector<Piece> parse_text(const MappedFile& file, const Context& context) {
  const TextReader reader(file.bytes());
  const std::vector<std::string_view> parts = reader.pieces("endfacet");
  std::vector<Piece> pieces(parts.size());
  parse_pieces(parts.size(), context, [&](size_t index) {
    DistinctValues<Vec3> vertices;
    std::vector<uint32_t> corners;
    size_t in_facet = 0;
    bool ended = false;
    reader.each_line(parts[index], [&](Line& line) {
      const std::string_view keyword = line.word();
      const auto is = [&](std::string_view name) { return is_keyword(keyword, name); };
      ended = is("endsolid") || is("end");
      if (is("vertex")) {
        corners.push_back(vertices.index_of({line.number(), line.number(), line.number()}));
        ++in_facet;
      } else if (is("endfacet") || (in_facet > 0 && (ended || is("facet")))) {
        if (in_facet != 3) fail("a facet has {} vertices, and needs 3", in_facet);
        in_facet = 0;
      } else if (!ended && !is("facet") && !is("outer") && !is("endloop") && !is("solid") &&
                 !is("color")) {
        fail("{} is not an STL keyword", quoted_word(keyword));
      }
    });
    if (index + 1 == parts.size() && !ended) fail("the file is cut short: it lacks \"endsolid\"");
    pieces[index] = {std::move(vertices.values), std::move(corners)};
    file.release(parts[index]);
  });
  return pieces;
}

/// Many binary files begin with "solid" too, so the first word does not tell the two apart.
std::vector<Piece> parse(const MappedFile& file, const Context& context) {
  const std::string_view bytes = file.bytes();
  uint32_t count = 0;
  if (bytes.size() >= header_size) std::memcpy(&count, &bytes[title_size], sizeof count);
  const size_t binary_size = header_size + count * facet_size;
  const bool has_zero_byte = bytes.substr(0, 512).find('\0') != std::string_view::npos;
  if (bytes.size() != binary_size && (!has_zero_byte || bytes.starts_with("\xff\xfe"))) {
    return parse_text(file, context);
  }
  if (bytes.size() < binary_size) {
    fail("the file is cut short: {} triangles need {} bytes, and it has {}", count, binary_size,
         bytes.size());
  }
  if (bytes.size() >= binary_size + facet_size) {
    fail("its header counts {} triangles, but it has room for {}", count,
         (bytes.size() - header_size) / facet_size);
  }
  return parse_binary(file, count, context);
}

}  // namespace

Scene read_stl(const std::filesystem::path& path, const Context& context) {
  return at_place(path.string(), [&] {
    return scene_of(path, mesh_of(parse(MappedFile(path), context), context));
  });
}

void write_stl(const Scene& scene, const std::filesystem::path& path, const Context& context) {
  std::vector<WorldMesh> parts = world_meshes(scene, path, context);
  LeftOut left_out;
  left_out.strip(parts, {});
  size_t count = 0;
  for (const WorldMesh& part : parts) {
    count += part.mesh.triangle_count();
    if (!part.mesh.lines.empty()) left_out.add("lines");
    if (part.mesh.corners.empty() && part.mesh.lines.empty()) left_out.add("points");
    for (const Material& material : part.materials) {
      if (material != Material{}) left_out.add("materials");
    }
  }
  if (count == 0) fail("{}: STL holds only triangles, and there are none", path.string());
  at_place(path.string(), [&] { check_indexable(count, "triangles"); });

  OutputFile file(path);
  RowBuffer header;
  header.put(text("{:{}}", "Binary STL from Moulage", title_size));
  header.put_binary(static_cast<uint32_t>(count));
  header.flush(file);
  for (const WorldMesh& part : parts) {
    const Mesh mesh = triangulated(part.mesh);
    const std::span<const Vec3> positions = mesh.positions;
    const std::span<const uint32_t> corners = mesh.corners;
    write_rows(file, mesh.face_count(), context, [&](size_t face, RowBuffer& out) {
      const Vec3f a = positions[corners[3 * face]], b = positions[corners[3 * face + 1]],
                  c = positions[corners[3 * face + 2]];
      const Vec3 normal = cross(Vec3(b) - Vec3(a), Vec3(c) - Vec3(a));
      if (!std::isfinite(length_squared(normal))) {
        fail("{}: a position is too large for STL's 32-bit numbers", path.string());
      }
      const Vec3f facet[] = {normalized(normal), a, b, c};
      out.put_binary(facet);
      out.put_binary(uint16_t{0});
    });
  }
  file.commit();
  left_out.warn(path, "STL", context);
}

}  // namespace moulage
