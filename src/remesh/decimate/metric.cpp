#include "moulage/remesh/decimate/metric.h"

#include <algorithm>
#include <utility>

namespace moulage::decimation {
namespace {

/// How much more it costs to leave a border or a seam than to leave the surface.
constexpr double border_weight = 10, seam_weight = 2;

}  // namespace

Metric::Metric(const WedgeMesh& mesh, const Rings& rings, const Context& context)
    : mesh_(mesh),
      quadrics_(mesh.positions.size()),
      facings_(mesh.positions.size(), Vec3(0)),
      first_wedges_(mesh.positions.size(), no_index),
      next_wedges_(mesh.points.size()),
      wedge_areas_(mesh.points.size()),
      slopes_(mesh.values.size(), Vec4(0)) {
  for (uint32_t wedge = 0; wedge < mesh.points.size(); ++wedge) {
    next_wedges_[wedge] = std::exchange(first_wedges_[mesh.points[wedge]], wedge);
  }
  context.parallel_each(quadrics_.size(), 1024, [&](size_t point) {
    for (const uint32_t corner : rings[point]) add_face(corner);
    const Fan fan(mesh, rings[point]);
    if (fan.manifold && (fan.open || fan.seams > 0)) add_seams(rings[point]);
  });
}

void Metric::add_face(uint32_t corner) {
  const uint32_t wedge = mesh_.corners[corner], point = mesh_.points[wedge];
  const Vec3 origin = mesh_.positions[point];
  const Vec3 a = mesh_.position_at(next_corner(corner)) - origin;
  const Vec3 b = mesh_.position_at(previous_corner(corner)) - origin;
  const Vec3 across = cross(a, b), normal = normalized(across);
  const double doubled = length(across), area = doubled / 6;
  Quadric& quadric = quadrics_[point];
  quadric.add({normal, -dot(normal, origin)}, area);
  quadric.area += area;
  facings_[point] += area * normal;
  wedge_areas_[wedge] += area;

  // A sliver's slopes would be steep, and mean nothing.
  const double inverse = doubled > 1e-3 * (dot(a, a) + dot(b, b)) ? 1 / doubled : 0;
  for (size_t k = 0; k < mesh_.channels; ++k) {
    const auto value = [&](uint32_t c) -> double {
      return mesh_.values[mesh_.corners[c] * mesh_.channels + k];
    };
    const Vec3 slope =
        inverse * ((value(next_corner(corner)) - value(corner)) * cross(b, normal) +
                   (value(previous_corner(corner)) - value(corner)) * cross(normal, a));
    const Vec4 function(slope, value(corner) - dot(slope, origin));
    quadric.add(function, area);
    slopes_[wedge * mesh_.channels + k] += area * function;
  }
}

void Metric::add_seams(std::span<const uint32_t> ring) {
  for (const uint32_t corner : ring) {
    for (const bool forward : {true, false}) {
      const uint32_t end = forward ? next_corner(corner) : previous_corner(corner);
      const auto twin = std::ranges::find(ring, mesh_.point_at(end), [&](uint32_t other) {
        return mesh_.point_at(forward ? previous_corner(other) : next_corner(other));
      });
      if (twin != ring.end() && mesh_.corners[*twin] == mesh_.corners[corner]) continue;
      const Vec3 origin = mesh_.position_at(corner), along = mesh_.position_at(end) - origin;
      const Vec3 outward = normalized(cross(along, mesh_.area_vector(corner / 3)));
      quadrics_[mesh_.point_at(corner)].add(
          {outward, -dot(outward, origin)},
          dot(along, along) * (twin == ring.end() ? border_weight : seam_weight));
    }
  }
}

Quadric Metric::settled(Quadric sum, const Edge& edge) const {
  if (mesh_.channels == 0) return sum;
  // Choosing the best value for a wedge takes the square of its mean function off the sum.
  for (uint32_t wedge = first_wedges_[edge.to]; wedge != no_index; wedge = next_wedges_[wedge]) {
    double area = wedge_areas_[wedge];
    std::array<uint32_t, 2> others{};
    size_t count = 0;
    for (const Edge::Side& side : std::span(edge.sides).first(edge.wedge_count)) {
      if (mesh_.corners[side.to] != wedge) continue;
      others[count] = mesh_.corners[side.from];
      area += wedge_areas_[others[count++]];
    }
    for (size_t k = 0; k < mesh_.channels && area > 0; ++k) {
      Vec4 function = slopes_[wedge * mesh_.channels + k];
      for (size_t i = 0; i < count; ++i) function += slopes_[others[i] * mesh_.channels + k];
      sum.add(function, -1 / area);
    }
  }
  return sum;
}

void Metric::join(const Edge& edge) {
  quadrics_[edge.to] = quadrics_[edge.to] + quadrics_[edge.from];
  facings_[edge.to] += facings_[edge.from];
  for (const Edge::Side& side : std::span(edge.sides).first(edge.wedge_count)) {
    const uint32_t from = mesh_.corners[side.from], to = mesh_.corners[side.to];
    wedge_areas_[to] += wedge_areas_[from];
    for (size_t k = 0; k < mesh_.channels; ++k) {
      slopes_[to * mesh_.channels + k] += slopes_[from * mesh_.channels + k];
    }
  }
}

}  // namespace moulage::decimation
