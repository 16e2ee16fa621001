#include "moulage/mesh/primitives.h"

#include <algorithm>
#include <array>

#include "moulage/core/portable_math.h"

namespace moulage {
namespace {

/// Splits each triangle of a unit sphere in four.
void subdivide_sphere(std::vector<Vec3>& positions, std::vector<uint32_t>& corners) {
  // No vertex has over six neighbours, so each lists the midpoints of its edges to higher vertices.
  struct Edge {
    uint32_t other = no_index;
    uint32_t middle = no_index;
  };
  std::vector<std::array<Edge, 6>> edges(positions.size());
  const auto middle = [&](uint32_t a, uint32_t b) {
    Edge* edge = edges[std::min(a, b)].data();
    while (edge->other != no_index && edge->other != std::max(a, b)) ++edge;
    if (edge->other == no_index) {
      *edge = {std::max(a, b), static_cast<uint32_t>(positions.size())};
      positions.push_back(normalized(positions[a] + positions[b]));
    }
    return edge->middle;
  };
  positions.reserve(positions.size() + corners.size() / 2);
  std::vector<uint32_t> finer;
  finer.reserve(4 * corners.size());
  for (size_t i = 0; i < corners.size(); i += 3) {
    const uint32_t a = corners[i], b = corners[i + 1], c = corners[i + 2];
    const uint32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
    finer.insert(finer.end(), {a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca});
  }
  corners = std::move(finer);
}

}  // namespace

Mesh make_icosphere(double radius, int subdivisions) {
  // The icosahedron's corners are those of three golden rectangles, and its faces are the triples
  // of them that lie two apart.
  std::vector<Vec3> positions;
  for (int axis = 0; axis < 3; ++axis) {
    for (int corner = 0; corner < 4; ++corner) {
      Vec3& p = positions.emplace_back(0);
      p[axis] = corner & 1 ? 1 : -1;
      p[(axis + 1) % 3] = corner & 2 ? -std::numbers::phi : std::numbers::phi;
    }
  }
  const auto adjacent = [&](uint32_t a, uint32_t b) {
    return distance(positions[a], positions[b]) < 2.1;
  };
  std::vector<uint32_t> corners;
  for (uint32_t a = 0; a < 12; ++a) {
    for (uint32_t b = a + 1; b < 12; ++b) {
      for (uint32_t c = a + 1; c < 12; ++c) {
        const bool outward = dot(positions[a], cross(positions[b], positions[c])) > 0;
        if (outward && adjacent(a, b) && adjacent(b, c) && adjacent(c, a)) {
          corners.insert(corners.end(), {a, b, c});
        }
      }
    }
  }

  for (Vec3& p : positions) p = normalized(p);
  for (int level = 0; level < subdivisions; ++level) subdivide_sphere(positions, corners);
  for (Vec3& p : positions) p *= radius;
  return {.positions = std::move(positions), .corners = std::move(corners)};
}

Mesh make_uv_sphere(double radius, int segments) {
  Mesh mesh = make_grid(Vec2(1), segments, segments);
  std::vector<Vec3>& positions = mesh.positions.edit();
  for (int j = 0, vertex = 0; j <= segments; ++j) {
    const portable::SinCos down = portable::sin_cos_degrees(180.0 * j / segments);
    for (int i = 0; i <= segments; ++i, ++vertex) {
      const portable::SinCos around = portable::sin_cos_degrees(360.0 * i / segments - 180);
      // Adding zero turns −0 into 0, so that the seam and the poles weld.
      positions[vertex] =
          radius * Vec3(down.sin * around.sin, down.cos, down.sin * around.cos) + 0.0;
    }
  }
  // At a pole, one triangle of each cell has no area.
  std::vector<uint32_t> corners;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const size_t row = face / 2 / segments;
    if (row == (face % 2 == 1 ? 0 : segments - size_t{1})) continue;
    corners.insert(corners.end(), &mesh.corners[3 * face], &mesh.corners[3 * face] + 3);
  }
  mesh.corners = std::move(corners);
  return mesh;
}

Mesh make_grid(Vec2 size, int columns, int rows) {
  std::vector<Vec3> positions;
  std::vector<float> uvs;
  std::vector<uint32_t> corners;
  for (int j = 0; j <= rows; ++j) {
    for (int i = 0; i <= columns; ++i) {
      const auto top_left = static_cast<uint32_t>(positions.size());
      const uint32_t bottom_left = top_left + columns + 1;
      // Measuring from the middle makes the sheet exactly symmetric.
      positions.emplace_back(size.x * ((2.0 * i - columns) / (2 * columns)),
                             size.y * ((rows - 2.0 * j) / (2 * rows)), 0);
      uvs.insert(uvs.end(), {static_cast<float>(i) / columns, static_cast<float>(j) / rows});
      if (i < columns && j < rows) {
        corners.insert(corners.end(), {top_left, bottom_left, bottom_left + 1,  //
                                       top_left, bottom_left + 1, top_left + 1});
      }
    }
  }
  Mesh mesh{.positions = std::move(positions), .corners = std::move(corners)};
  mesh.set({.name = std::string(attribute::uv), .width = 2, .values = std::move(uvs)});
  return mesh;
}

}  // namespace moulage
