#include "moulage/remesh/symmetrize.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/welded.h"
#include "moulage/remesh/clip.h"

namespace moulage {
namespace {

/// A vertex that is nearer the plane than this share of its shortest edge is moved onto it, where
/// a cut would leave slivers.
constexpr double snap_share = 0.05;
/// Normals that lean less than this (a sine) from the plane meet their mirror images smoothly.
constexpr float smooth_lean = 0.5f;

/// Each vertex's distance from the plane, positive on the kept side.
std::vector<double> distances(const Mesh& mesh, const SymmetrizeOptions& options,
                              const Context& context) {
  const std::vector<uint32_t> points = weld(mesh.positions, context);
  std::vector<double> shortest(mesh.vertex_count(), infinity);
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t c = face.begin, before = face.end - 1; c < face.end; before = c++) {
      const uint32_t a = points[mesh.corners[c]], b = points[mesh.corners[before]];
      if (a == b) continue;
      const double edge = distance(mesh.positions[a], mesh.positions[b]);
      for (const uint32_t end : {a, b}) shortest[end] = std::min(shortest[end], edge);
    }
  }
  std::vector<double> field(mesh.vertex_count());
  for (size_t vertex = 0; vertex < field.size(); ++vertex) {
    const double along = mesh.positions[vertex][options.axis], edge = shortest[points[vertex]];
    const bool snaps = edge < infinity && std::abs(along) < snap_share * edge;
    field[vertex] = snaps ? 0 : options.keep_positive ? along : -along;
  }
  return field;
}

/// Lays what lies on the cut into the plane: positions, smooth normals and morph offsets.
void flatten_cut(Mesh& half, std::span<const uint8_t> on_cut, int axis) {
  std::vector<Vec3>& positions = half.positions.edit();
  for (size_t vertex = 0; vertex < on_cut.size(); ++vertex) {
    if (on_cut[vertex]) positions[vertex][axis] = 0;
  }
  for (Attribute& each : half.attributes) {
    const bool is_normal = each.name == attribute::normal;
    if (!is_normal && !each.name.starts_with("TARGET_")) continue;
    if (each.width != 3) continue;
    if (is_normal && each.domain == Domain::Vertex) {  // A ridge has a normal for each side.
      each.values = select_rows(each.values, half.corners, 3);
      each.domain = Domain::Corner;
    }
    std::vector<float>& values = each.values.edit();
    for (size_t row = 0; row < values.size() / 3; ++row) {
      float* value = &values[3 * row];
      if (!on_cut[each.domain == Domain::Corner ? half.corners[row] : row]) continue;
      if (is_normal && std::abs(value[axis]) > smooth_lean) continue;
      value[axis] = 0;
      const Vec3f unit = normalized({value[0], value[1], value[2]});
      if (is_normal) std::copy_n(&unit.x, 3, value);
    }
  }
}

}  // namespace

Mesh symmetrized(const Mesh& mesh, const SymmetrizeOptions& options, const Context& context) {
  auto [half, on_cut] = clipped(mesh, distances(mesh, options, context), context);
  if (half.corners.empty()) {
    fail("it has no faces on the {}{} side; keep the other side, or move the mesh onto the plane",
         options.keep_positive ? '+' : '-', "xyz"[options.axis]);
  }
  half.erase(attribute::tangent);
  flatten_cut(half, on_cut, options.axis);
  if (half.find("JOINTS_0")) {
    context.warn("the mirrored half follows the same joints as the half that it was copied from");
  }

  Mat4 mirror(1);
  mirror[options.axis][options.axis] = -1;
  const Mesh halves[] = {half, transformed(half, mirror)};
  Mesh whole = joined(halves);
  for (Buffer<uint32_t>* indices : {&whole.corners, &whole.lines}) {
    for (uint32_t& vertex : indices->edit()) {
      if (vertex >= on_cut.size() && on_cut[vertex - on_cut.size()]) vertex -= on_cut.size();
    }
  }
  drop_unused_vertices(whole);
  return whole;
}

}  // namespace moulage
