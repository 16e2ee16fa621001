#pragma once

#include <gtest/gtest.h>

#include "moulage/core/random.h"
#include "tests/cloth/fabric_scenes.h"

namespace moulage::cloth {

inline const Context one_thread({.threads = 1});

/// A level square about the y axis.
inline Mesh level_sheet(uint32_t side, double size, double height) {
  return sheet_of(side, side, [=](double u, double v) {
    return Vec3((u - 0.5) * size, height, (v - 0.5) * size);
  });
}

/// The same grid with its inner vertices shaken, and its cells cut either way at random.
inline Mesh irregular(Mesh grid, uint32_t side, uint64_t seed) {
  Random random(seed);
  const Mesh even = grid;
  for (uint32_t k = 0; k < side * side; ++k) {
    if (k % side == 0 || k % side == side - 1 || k < side || k + side >= side * side) continue;
    for (const uint32_t next : {k + 1, k + side}) {
      grid.positions.edit()[k] +=
          (even.positions[next] - even.positions[k]) * random.uniform(-0.24, 0.24);
    }
  }
  std::vector<uint32_t>& corners = grid.corners.edit();
  for (size_t i = 0; i < corners.size(); i += 6) {
    if (random.below(2) == 0) continue;
    corners[i + 2] = corners[i + 5];
    corners[i + 3] = corners[i];
    std::swap(corners[i + 5], corners[i + 4]);
    corners[i + 5] = corners[i] + 1;
  }
  return grid;
}

inline Obstacle ball(const Vec3& center, double radius) {
  return {Capsule{center, center, radius}};
}

inline void run(FabricCloth& cloth, int frames) {
  for (int i = 0; i < frames; ++i) cloth.step(one_thread);
}

inline std::vector<Vec3> after(const FabricSetup& setup, int frames) {
  FabricCloth cloth(setup, one_thread);
  run(cloth, frames);
  return cloth.positions();
}

inline Box bounds_of(std::span<const Vec3> points) {
  Box box;
  for (const Vec3& point : points) box.add(point);
  return box;
}

inline double farthest(std::span<const Vec3> a, std::span<const Vec3> b) {
  double most = 0;
  for (size_t i = 0; i < a.size(); ++i) most = std::max(most, distance(a[i], b[i]));
  return most;
}

/// The triangles of all the pieces, on the cloth's vertices.
inline std::vector<uint32_t> all_corners(const FabricSetup& setup) {
  std::vector<uint32_t> corners;
  uint32_t first = 0;
  for (const Piece& piece : setup.pieces) {
    for (const uint32_t corner : piece.mesh.corners) corners.push_back(first + corner);
    first += piece.mesh.vertex_count();
  }
  return corners;
}

/// Runs the cloth, and expects no more than `allowed` crossings on any frame.
inline void run_uncrossed(FabricCloth& cloth, const FabricSetup& setup, int frames,
                          size_t allowed = 0) {
  const std::vector<uint32_t> corners = all_corners(setup);
  for (int frame = 0; frame < frames; ++frame) {
    cloth.step(one_thread);
    ASSERT_LE(count_crossings(cloth.positions(), corners), allowed) << "on frame " << frame;
  }
}

}  // namespace moulage::cloth
