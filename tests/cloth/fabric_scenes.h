#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/mesh/box_tree.h"

/// Scenes and plain measures of them, which the tests and the benchmark share.
namespace moulage::cloth {

/// Triangles on columns × rows vertices, at place(u, v) for u and v in 0…1. It has no UVs.
inline Mesh sheet_of(uint32_t columns, uint32_t rows,
                     const std::function<Vec3(double, double)>& place) {
  Mesh mesh;
  for (uint32_t k = 0; k < columns * rows; ++k) {
    const uint32_t column = k % columns, row = k / columns;
    mesh.positions.edit().push_back(place(column / (columns - 1.0), row / (rows - 1.0)));
    if (column + 1 == columns || row + 1 == rows) continue;
    for (const uint32_t corner : {k, k + columns, k + 1, k + 1, k + columns, k + columns + 1}) {
      mesh.corners.edit().push_back(corner);
    }
  }
  return mesh;
}

/// "hang", "sphere" or "pile": a square metre of n × n vertices, or the first `columns` of them.
inline FabricSetup benchmark_scene(std::string_view name, uint32_t n, bool self_collision,
                                   uint32_t columns = 0) {
  FabricSetup setup{.self_collision = self_collision};
  const Mesh mesh = sheet_of(columns > 0 ? columns : n, n, [&](double u, double v) {
    if (columns > 0) u *= (columns - 1.0) / (n - 1);
    if (name == "pile") return Vec3(u, 0.1 + v, 0.01 * std::sin(6 * pi * v + 2 * u));
    return Vec3(u, name == "hang" ? 1 : 0.45, v);
  });
  setup.pieces = {{mesh, {.density = 0.2}}};
  if (name == "hang") setup.pins = {0, n - 1};
  if (name == "sphere") setup.obstacles = {{Capsule{{0.5, 0.2, 0.5}, {0.5, 0.2, 0.5}, 0.2}}};
  if (name == "pile") setup.obstacles = {{HalfSpace{}}};
  return setup;
}

/// Of the edges along the rows and columns of a grid.
inline Stretch grid_stretch(std::span<const Vec3> rest, std::span<const Vec3> now, size_t columns) {
  std::vector<double> strains;
  double sum = 0;
  const auto measure = [&](size_t a, size_t b) {
    sum +=
        strains.emplace_back(std::abs(distance(now[a], now[b]) / distance(rest[a], rest[b]) - 1));
  };
  for (size_t k = 0; k < rest.size(); ++k) {
    if (k % columns > 0) measure(k, k - 1);
    if (k >= columns) measure(k, k - columns);
  }
  const auto p99 = strains.begin() + strains.size() * 99 / 100;
  std::ranges::nth_element(strains, p99);
  return {sum / strains.size(), *p99};
}

/// Pairs of triangles that share no vertex and cross.
inline size_t count_crossings(std::span<const Vec3> at, std::span<const uint32_t> corners) {
  std::vector<Box> boxes(corners.size() / 3);
  for (size_t i = 0; i < corners.size(); ++i) boxes[i / 3].add(at[corners[i]]);
  const auto volume = [&](uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return dot(cross(at[b] - at[a], at[c] - at[a]), at[d] - at[a]);
  };
  const auto pierces = [&](const uint32_t* edges, const uint32_t* t) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t p = edges[k], q = edges[(k + 1) % 3];
      if (volume(t[0], t[1], t[2], p) * volume(t[0], t[1], t[2], q) >= 0) continue;
      const double u = volume(p, q, t[0], t[1]);
      if (u * volume(p, q, t[1], t[2]) > 0 && u * volume(p, q, t[2], t[0]) > 0) return true;
    }
    return false;
  };
  const BoxTree tree(boxes);
  size_t count = 0;
  for (uint32_t i = 0; i < boxes.size(); ++i) {
    tree.for_each([&](const Box& box) { return box.overlaps(boxes[i]); },
                  [&](uint32_t j) {
                    const uint32_t *a = &corners[3 * i], *b = &corners[3 * j];
                    if (j <= i || std::find_first_of(a, a + 3, b, b + 3) != a + 3) return;
                    count += pierces(a, b) || pierces(b, a);
                  });
  }
  return count;
}

}  // namespace moulage::cloth
