#include "moulage/remesh/extract.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/welded.h"
#include "moulage/remesh/blend.h"
#include "moulage/remesh/clip.h"

namespace moulage {
namespace {

/// Calls visit(face, corner, next corner) for each side of each face.
template <class Visit>
void each_side(const Mesh& mesh, const Visit& visit) {
  for (uint32_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t c = face.begin; c < face.end; ++c)
      visit(index, c, c + 1 < face.end ? c + 1 : face.begin);
  }
}

/// Blurs by the mean of each face, in which every corner counts alike.
void blur(const Mesh& mesh, std::vector<double>& field) {
  std::vector<double> sums(field.size()), counts(field.size());
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    double sum = 0;
    for (uint32_t c = face.begin; c < face.end; ++c) sum += field[mesh.corners[c]];
    for (uint32_t c = face.begin; c < face.end; ++c) {
      sums[mesh.corners[c]] += sum;
      counts[mesh.corners[c]] += face.size();
    }
  }
  for (size_t v = 0; v < field.size(); ++v) field[v] = counts[v] > 0 ? sums[v] / counts[v] : 0;
}

/// Slides each vertex that the border passes closely onto it, along an edge, so that the cut leaves
/// no slivers (as in Labelle and Shewchuk, "Isosurface stuffing", 2007).
void slide_onto_border(Mesh& mesh, std::vector<double>& field) {
  constexpr double reach = 0.25;
  std::vector<double> nearest(field.size(), reach);
  std::vector<Vec3> positions(mesh.positions.begin(), mesh.positions.end());
  each_side(mesh, [&](uint32_t /*face*/, uint32_t corner, uint32_t next) {
    uint32_t a = mesh.corners[corner], b = mesh.corners[next];
    if (field[a] * field[b] >= 0) return;
    if (std::abs(field[a]) > std::abs(field[b])) std::swap(a, b);
    const double t = field[a] / (field[a] - field[b]);
    if (t >= nearest[a]) return;
    nearest[a] = t;
    positions[a] = mix(mesh.positions[a], mesh.positions[b], t);
  });
  for (size_t vertex = 0; vertex < field.size(); ++vertex) {
    if (nearest[vertex] < reach) field[vertex] = 0;
  }
  mesh.positions = std::move(positions);
}

Mesh lifted(const Mesh& mesh, const Attribute& normals, double height) {
  Mesh result = mesh;
  std::vector<Vec3>& positions = result.positions.edit();
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const float* normal = normals.row(vertex);
    positions[vertex] += height * Vec3(normal[0], normal[1], normal[2]);
  }
  return result;
}

/// Two copies of one sheet, with the under one turned over, and a rim of quads between them.
Mesh shell(const Mesh& top, const Mesh& under) {
  const auto key = [&](uint32_t from, uint32_t to) {
    return uint64_t{top.corners[from]} << 32 | top.corners[to];
  };
  std::vector<uint64_t> sides;
  each_side(top,
            [&](uint32_t /*face*/, uint32_t c, uint32_t next) { sides.push_back(key(c, next)); });
  std::ranges::sort(sides);

  std::vector<uint32_t> corners, faces, starts{0};
  const auto end_face = [&](uint32_t like) {
    starts.push_back(corners.size());
    faces.push_back(like);
  };
  const auto below = static_cast<uint32_t>(top.corners.size());
  for (const bool is_under : {false, true}) {
    each_side(top, [&](uint32_t index, uint32_t c, uint32_t /*next*/) {
      const CornerRange face = top.face(index);
      corners.push_back(is_under ? below + face.begin + (face.end - c) % face.size() : c);
      if (c + 1 == face.end) end_face(index);
    });
  }
  each_side(top, [&](uint32_t face, uint32_t c, uint32_t next) {
    if (std::ranges::binary_search(sides, key(next, c))) return;
    corners.insert(corners.end(), {next, c, below + c, below + next});
    end_face(face);
  });

  const Mesh sheets[] = {top, under};
  Mesh result = joined(sheets);
  result.face_starts = corners.size() == 3 * faces.size() ? Buffer<uint32_t>() : std::move(starts);
  result.face_materials = select_rows(top.face_materials, faces);
  select_corners(result, corners);
  result.crease_angle = std::min(result.crease_angle, 60.0);  // The rim is crisp.
  return result;
}

}  // namespace

Mesh extract_masked(const Mesh& mesh, const ExtractOptions& options, const Context& context) {
  if (mesh.mask.empty() || std::ranges::max(mesh.mask) <= options.threshold) {
    fail("nothing is masked above {}; paint the area with the mask brush first", options.threshold);
  }
  Mesh source = mesh;
  drop_normals(source);
  source.lines = {};
  source = welded(source, context);
  std::vector<double> field(source.mask.begin(), source.mask.end());
  for (int pass = 0; pass < options.smoothing; ++pass) {
    context.progress("Extracting", static_cast<double>(pass) / options.smoothing);
    blur(source, field);
  }
  for (double& value : field) value -= options.threshold;
  source.mask = {};
  source.hidden = {};

  // Normals of the whole surface stay true at the border, where the piece's own would lean.
  source.crease_angle = 180;
  source = with_normals(source, context);
  slide_onto_border(source, field);
  Mesh piece = clipped(source, field, context).mesh;
  if (piece.corners.empty()) {
    fail("the masked area is too small; mask more, subdivide, or use less smoothing");
  }
  const Attribute normals = *piece.find(attribute::normal);
  piece.erase(attribute::normal);
  piece.crease_angle = mesh.crease_angle;
  Mesh under = lifted(piece, normals, options.offset);
  if (options.thickness <= 0) return under;
  return shell(lifted(piece, normals, options.offset + options.thickness), under);
}

}  // namespace moulage
