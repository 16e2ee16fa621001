#include "moulage/remesh/decimate/flip.h"

#include <algorithm>

namespace moulage::decimation {
namespace {

/// How far a flip may move the surface, as a share of the error that it has there.
constexpr double tolerance_share = 0.5;
/// A triangle of less quality than this may face any way, so it goes even at the cost of its
/// height.
constexpr double sliver_quality = 2e-3;

/// The corner on the other side of a corner's edge, if there is just one, and no seam between.
uint32_t twin_of(const WedgeMesh& mesh, const Rings& rings, uint32_t corner) {
  const uint32_t end = mesh.point_at(next_corner(corner));
  uint32_t twin = no_index, sides = 0;
  for (const uint32_t other : rings[mesh.point_at(corner)]) {
    sides += mesh.point_at(next_corner(other)) == end;
    if (mesh.point_at(previous_corner(other)) == end) twin = previous_corner(other), ++sides;
  }
  const bool is_plain = sides == 2 && twin != no_index &&
                        mesh.corners[twin] == mesh.corners[next_corner(corner)] &&
                        mesh.corners[next_corner(twin)] == mesh.corners[corner];
  return is_plain ? twin : no_index;
}

bool are_joined(const WedgeMesh& mesh, const Rings& rings, uint32_t a, uint32_t b) {
  return a == b || std::ranges::any_of(rings[a], [&](uint32_t corner) {
           return mesh.point_at(next_corner(corner)) == b ||
                  mesh.point_at(previous_corner(corner)) == b;
         });
}

/// Whether triangles (a, b, c) and (b, a, d) of those wedges would be better as (c, a, d), (d, b,
/// c).
bool is_better_flipped(const WedgeMesh& mesh, const Metric& metric,
                       std::array<uint32_t, 4> wedges) {
  std::array<Vec3, 4> places;
  Vec3 facing(0);
  for (int k = 0; k < 4; ++k) {
    places[k] = mesh.positions[mesh.points[wedges[k]]];
    facing += metric.facing(mesh.points[wedges[k]]) / (metric.area(mesh.points[wedges[k]]) + 1e-30);
  }
  const auto& [a, b, c, d] = places;
  const Vec3 old[2] = {cross(b - a, c - a), cross(a - b, d - b)};
  const Vec3 made[2] = {cross(a - c, d - c), cross(b - d, c - d)};
  const double before =
      std::min(quality(b - a, c - a, length(old[0])), quality(a - b, d - b, length(old[1])));
  const double after =
      std::min(quality(a - c, d - c, length(made[0])), quality(b - d, c - d, length(made[1])));
  if (after < 1e-4) return false;
  const auto agreement = [&](const Vec3(&pair)[2]) {
    return std::min(dot(normalized(pair[0]), facing), dot(normalized(pair[1]), facing)) / 4;
  };
  const double agreed = agreement(old), agrees = agreement(made);
  if (agreed < 0.1 && agrees > 0.6) return true;
  const bool is_sliver = before < sliver_quality;
  if (after < 1.1 * before || dot(made[0], made[1]) <= 0) return false;
  if (!is_sliver && agrees < agreed - 0.05) return false;

  // The surface and its values change most where the two diagonals pass each other.
  const Vec3 across = cross(b - a, d - c);
  const double s = dot(cross(c - a, d - c), across) / dot(across, across);
  const double t = dot(cross(c - a, b - a), across) / dot(across, across);
  double change = length_squared(mix(a, b, s) - mix(c, d, t)), error = infinity;
  for (size_t k = 0; k < mesh.channels; ++k) {
    const auto value = [&](int i) -> double { return mesh.values[wedges[i] * mesh.channels + k]; };
    const double step = glm::mix(value(0), value(1), s) - glm::mix(value(2), value(3), t);
    change += step * step;
  }
  for (int k = 0; k < 4; ++k) error = std::min(error, metric.mean_error(mesh.points[wedges[k]]));
  const double sliver_height = is_sliver ? 2 * before * distance(a, b) : 0;
  return change <=
         tolerance_share * tolerance_share * error + sliver_height * sliver_height + 1e-13;
}

}  // namespace

void flip_edges(WedgeMesh& mesh, const Rings& rings, const Metric& metric, const Context& context) {
  std::vector<uint32_t> twins(mesh.corners.size(), no_index);
  context.parallel_each(twins.size(), 4096, [&](size_t corner) {
    if (mesh.point_at(corner) > mesh.point_at(next_corner(corner))) return;
    const uint32_t twin = twin_of(mesh, rings, corner);
    if (twin == no_index) return;
    const uint32_t c = previous_corner(corner), d = previous_corner(twin);
    if (is_better_flipped(
            mesh, metric,
            {mesh.corners[corner], mesh.corners[twin], mesh.corners[c], mesh.corners[d]}) &&
        !are_joined(mesh, rings, mesh.point_at(c), mesh.point_at(d))) {
      twins[corner] = twin;
    }
  });
  // No edge is made between two points that have each gained one, since it might be the same.
  std::vector<uint8_t> flipped(mesh.triangle_count()), gained(mesh.positions.size());
  for (uint32_t corner = 0; corner < twins.size(); ++corner) {
    const uint32_t twin = twins[corner];
    if (twin == no_index || flipped[corner / 3] || flipped[twin / 3]) continue;
    const uint32_t c = previous_corner(corner), d = previous_corner(twin);
    if (gained[mesh.point_at(c)] && gained[mesh.point_at(d)]) continue;
    gained[mesh.point_at(c)] = gained[mesh.point_at(d)] = flipped[corner / 3] = flipped[twin / 3] =
        1;
    mesh.corners[next_corner(corner)] = mesh.corners[d];
    mesh.corners[next_corner(twin)] = mesh.corners[c];
  }
}

}  // namespace moulage::decimation
