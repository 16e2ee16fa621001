#include "moulage/remesh/decimate/fit.h"

#include <algorithm>
#include <array>

#include "moulage/spatial/triangle.h"

namespace moulage::decimation {
namespace {

constexpr int iterations = 8;
/// Smaller moves are rounding, and would only spoil flat faces.
constexpr double least_move = 2e-6;
/// The least cosine between a triangle's normals before and after a move.
constexpr double least_agreement = 0.95;

/// One triangle of the source, at its nearest point on the mesh.
struct Sample {
  uint32_t triangle = 0;
  float area = 0;  ///< Zero if it found none
  float gap = 0;   ///< Along that triangle's normal
  Vec3f weights{0};
};

Sample sample_of(const WedgeMesh& mesh, const Rings& rings, std::span<const Vec3> normals,
                 const WedgeMesh& source, std::span<const uint32_t> heirs, size_t triangle) {
  const size_t first = 3 * triangle;
  const Vec3 across = source.area_vector(triangle);
  const Vec3 middle =
      (source.position_at(first) + source.position_at(first + 1) + source.position_at(first + 2)) /
      3.0;
  Sample sample;
  double nearest = infinity;
  std::array<uint32_t, 3> points{};
  for (size_t k = 0; k < 3; ++k) {
    points[k] = mesh.points[heirs[source.corners[first + k]]];
    if (std::count(points.begin(), points.begin() + k, points[k]) > 0) continue;
    for (const uint32_t corner : rings[points[k]]) {
      const uint32_t face = corner / 3;
      const Mat3 corners(mesh.position_at(3 * face), mesh.position_at(3 * face + 1),
                         mesh.position_at(3 * face + 2));
      const double gap = dot(middle - corners[0], normals[face]);
      if (gap * gap >= nearest || dot(across, normals[face]) <= 0.5 * length(across)) continue;
      const Vec3 weights = nearest_weights(middle, corners[0], corners[1], corners[2]);
      if (const double far = length_squared(corners * weights - middle); far < nearest) {
        nearest = far;
        sample = {face, static_cast<float>(length(across)), static_cast<float>(gap), weights};
        if (weights.x * weights.y * weights.z > 0) return sample;
      }
    }
  }
  // One that lies well to the side of every face belongs to some other.
  return nearest <= 2.0 * sample.gap * sample.gap ? sample : Sample();
}

void move_unless_it_tips(WedgeMesh& mesh, std::span<const uint32_t> ring,
                         std::span<const Vec3> normals, uint32_t point, const Vec3& step) {
  const Vec3f old = mesh.positions[point];
  mesh.positions[point] += step;
  const auto tips = [&](uint32_t corner) {
    return dot(normalized(mesh.area_vector(corner / 3)), normals[corner / 3]) < least_agreement;
  };
  if (std::ranges::any_of(ring, tips)) mesh.positions[point] = old;
}

}  // namespace

void fit(WedgeMesh& mesh, const WedgeMesh& source, std::span<const uint32_t> heirs,
         const Context& context) {
  const Rings rings(mesh);
  std::vector<Vec3> normals(mesh.triangle_count()), directions(mesh.positions.size(), Vec3(0));
  for (size_t t = 0; t < normals.size(); ++t) normals[t] = normalized(mesh.area_vector(t));
  context.parallel_each(directions.size(), 2048, [&](size_t point) {
    const Fan fan(mesh, rings[point]);
    if (mesh.locked[point] || !fan.manifold || fan.open || fan.seams > 0) return;
    for (const uint32_t corner : rings[point]) directions[point] += normals[corner / 3];
    directions[point] = normalized(directions[point]);
  });
  std::vector<Sample> samples(source.triangle_count());
  context.parallel_each(samples.size(), 2048, [&](size_t t) {
    samples[t] = sample_of(mesh, rings, normals, source, heirs, t);
  });

  // The normal equations, triangle by triangle, for each point's move along its direction.
  std::vector<Mat3> masses(normals.size(), Mat3(0));
  std::vector<double> pulls(directions.size()), scales(directions.size()), moves(directions.size());
  for (const Sample& sample : samples) {
    if (sample.area == 0) continue;
    Vec3 lifts;
    for (uint32_t k = 0; k < 3; ++k) {
      const uint32_t point = mesh.point_at(3 * sample.triangle + k);
      lifts[k] = sample.weights[k] * dot(directions[point], normals[sample.triangle]);
      pulls[point] += sample.area * lifts[k] * sample.gap;
      scales[point] += sample.area * sample.weights[k];
    }
    masses[sample.triangle] += outerProduct(lifts, lifts) * double{sample.area};
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::vector<double> left = pulls;
    for (size_t t = 0; t < masses.size(); ++t) {
      const auto move = [&](size_t k) { return moves[mesh.point_at(3 * t + k)]; };
      const Vec3 met = masses[t] * Vec3(move(0), move(1), move(2));
      for (int k = 0; k < 3; ++k) left[mesh.point_at(3 * t + k)] -= met[k];
    }
    for (size_t i = 0; i < moves.size(); ++i) moves[i] += scales[i] > 0 ? left[i] / scales[i] : 0;
  }
  for (uint32_t point = 0; point < moves.size(); ++point) {
    if (std::abs(moves[point]) < least_move) continue;
    move_unless_it_tips(mesh, rings[point], normals, point, moves[point] * directions[point]);
  }
}

}  // namespace moulage::decimation
