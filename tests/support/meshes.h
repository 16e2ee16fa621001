#pragma once

#include <algorithm>
#include <numeric>

#include "moulage/core/random.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"

/// Meshes to test on.
namespace moulage::test {

inline Vec3 random_vector(Random& random, double size = 1) {
  const double x = random.uniform(-size, size), y = random.uniform(-size, size);
  return {x, y, random.uniform(-size, size)};
}

/// Each vertex moved by up to `amount` along each axis.
inline Mesh roughened(Mesh mesh, double amount, uint64_t seed = 1) {
  Random random(seed);
  for (Vec3& p : mesh.positions.edit()) p += random_vector(random, amount);
  return mesh;
}

/// With its faces, and its vertices, in a random order.
inline Mesh shuffled(const Mesh& mesh, uint64_t seed = 1) {
  Random random(seed);
  const auto permutation = [&](size_t count) {
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = count; i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
    return order;
  };
  Mesh result = select_faces(mesh, permutation(mesh.face_count()));
  const std::vector<uint32_t> order = permutation(result.vertex_count());
  std::vector<uint32_t> number(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) number[order[i]] = i;
  select_vertices(result, order);
  for (uint32_t& vertex : result.corners.edit()) vertex = number[vertex];
  return result;
}

/// Polygons between random vertices: non-manifold, open, inside out, and with repeated corners.
inline Mesh tangle(uint32_t vertices, uint32_t faces, uint32_t most_sides, uint64_t seed) {
  Random random(seed);
  std::vector<Vec3> positions(vertices);
  for (Vec3& p : positions) p = random_vector(random);
  std::vector<uint32_t> corners, starts{0};
  for (uint32_t face = 0; face < faces; ++face) {
    const uint32_t first = random.below(vertices), sides = 3 + random.below(most_sides - 2);
    for (uint32_t k = 0; k < sides; ++k) corners.push_back((first + random.below(6)) % vertices);
    starts.push_back(corners.size());
  }
  if (most_sides == 3) starts.clear();
  return {std::move(positions), std::move(corners), std::move(starts)};
}

/// A cone without a base, whose tip, vertex 0, has that many neighbours.
inline Mesh cone(uint32_t sides) {
  std::vector<Vec3> positions{{0, 0, 0.5}};
  std::vector<uint32_t> corners;
  for (uint32_t i = 0; i < sides; ++i) {
    positions.emplace_back(std::cos(2 * pi * i / sides), std::sin(2 * pi * i / sides), 0);
    corners.insert(corners.end(), {0, 1 + i, 1 + (i + 1) % sides});
  }
  return {std::move(positions), std::move(corners)};
}

/// For each vertex, the sum of its faces' area vectors, doubled.
inline std::vector<Vec3> area_sums(const Mesh& mesh) {
  std::vector<Vec3> sums(mesh.vertex_count(), Vec3(0));
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    const auto at = [&](uint32_t corner) { return mesh.positions[mesh.corners[corner]]; };
    Vec3 area(0);
    for (uint32_t c = face.begin + 1; c + 1 < face.end; ++c) {
      area += cross(at(c) - at(face.begin), at(c + 1) - at(face.begin));
    }
    for (uint32_t c = face.begin; c < face.end; ++c) sums[mesh.corners[c]] += area;
  }
  return sums;
}

/// The largest distance between corresponding vertices; infinite if one is NaN.
inline double largest_gap(const Mesh& a, const Mesh& b) {
  double gap = a.vertex_count() == b.vertex_count() ? 0 : infinity;
  for (size_t i = 0; i < a.vertex_count() && gap < infinity; ++i) {
    const double each = distance(a.positions[i], b.positions[i]);
    gap = std::isnan(each) ? infinity : std::max(gap, each);
  }
  return gap;
}

}  // namespace moulage::test
