#pragma once

#include <algorithm>
#include <map>

#include "moulage/mesh/mesh.h"
#include "tests/support/support.h"

namespace moulage::test {

/// What a mesh's indices and positions say of it, worked out plainly.
struct Shape {
  size_t open_edges = 0;
  bool manifold = true;  ///< No edge is used twice one way, and closed fans are single
  ptrdiff_t euler = 0;
  double volume = 0, area = 0;
  std::vector<double> edge_lengths;  ///< Sorted

  explicit Shape(const Mesh& mesh) {
    validate(mesh);
    std::vector<std::map<uint32_t, uint32_t>> fans(mesh.vertex_count());  // Next to previous
    for (size_t index = 0; index < mesh.face_count(); ++index) {
      const CornerRange face = mesh.face(index);
      const auto vertex = [&](uint32_t k) { return mesh.corners[face.begin + k % face.size()]; };
      const auto at = [&](uint32_t k) { return mesh.positions[vertex(k)]; };
      for (uint32_t k = 0; k < face.size(); ++k) {
        manifold &= fans[vertex(k + 1)].emplace(vertex(k + 2), vertex(k)).second;
        volume += dot(at(0), cross(at(k), at(k + 1))) / 6;
        area += length(cross(at(k) - at(0), at(k + 1) - at(0))) / 2;
        edge_lengths.push_back(distance(at(k), at(k + 1)));
      }
    }
    for (uint32_t vertex = 0; vertex < fans.size(); ++vertex) {
      const auto& fan = fans[vertex];
      for (const auto& [next, previous] : fan) open_edges += !fans[next].contains(vertex);
      size_t steps = 1;
      auto at = fan.empty() ? fan.end() : fan.find(fan.begin()->second);
      for (; at != fan.end() && at != fan.begin() && steps <= fan.size(); ++steps)
        at = fan.find(at->second);
      manifold &= !fan.empty() && (at == fan.end() || steps == fan.size());
    }
    euler = mesh.vertex_count() + mesh.face_count() - (mesh.corners.size() + open_edges) / 2;
    std::ranges::sort(edge_lengths);
  }

  [[nodiscard]] bool closed() const { return manifold && open_edges == 0; }
  [[nodiscard]] double edge_at(double share) const {
    return edge_lengths[static_cast<size_t>(share * (edge_lengths.size() - 1))];
  }
};

/// Whether each vertex has a mirror image across the axis, give or take `tolerance`.
inline bool is_symmetric(const Mesh& mesh, int axis, double tolerance = 0) {
  std::vector<Vec3> sorted(mesh.positions.begin(), mesh.positions.end());
  const auto key = [](const Vec3& p) { return p.x + 0.7 * p.y + 0.3 * p.z; };
  std::ranges::sort(sorted, {}, key);
  return std::ranges::all_of(mesh.positions, [&](Vec3 image) {
    image[axis] = -image[axis];
    auto at = std::ranges::lower_bound(sorted, key(image) - 2 * tolerance, {}, key);
    for (; at != sorted.end() && key(*at) <= key(image) + 2 * tolerance; ++at) {
      if (distance(*at, image) <= tolerance) return true;
    }
    return false;
  });
}

/// The sum of the faces' areas in UV space, where a flipped face counts against it.
inline double uv_area(const Mesh& mesh) {
  const Attribute& uvs = *mesh.find(attribute::uv);
  double area = 0;
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t c = face.begin, before = face.end - 1; c < face.end; before = c++) {
      const float *a = mesh.at_corner(uvs, before), *b = mesh.at_corner(uvs, c);
      area += (double{a[1]} * b[0] - double{a[0]} * b[1]) / 2;
    }
  }
  return area;
}

/// A vertex attribute whose value is the position.
inline Attribute positions_as(std::string_view name, const Mesh& mesh) {
  std::vector<float> values;
  for (const Vec3f p : mesh.positions) values.insert(values.end(), {p.x, p.y, p.z});
  return {std::string(name), Domain::Vertex, 3, std::move(values)};
}

inline Vec3 vec3_at(const Attribute& attribute, size_t row) {
  return {attribute.row(row)[0], attribute.row(row)[1], attribute.row(row)[2]};
}

}  // namespace moulage::test
