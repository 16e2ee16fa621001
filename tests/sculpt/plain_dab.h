#pragma once

#include <set>

#include "moulage/sculpt/brush.h"
#include "tests/support/meshes.h"

namespace moulage::sculpt {

/// One dab on an ordinary closed surface, as the table in docs/sculpting.md has it.
inline Mesh plain_dab(Mesh mesh, Brush brush, bool invert, const Dab& dab) {
  const Buffer<Vec3> old = mesh.positions;
  const size_t count = old.size();
  const Vec3 c = dab.center;
  const double r = dab.radius, k = dab.strength, s = invert ? -1 : 1, step = 0.1 * r * k;
  mesh.mask.edit().resize(count);

  std::vector<Vec3> normals = test::area_sums(mesh);
  std::vector<std::set<uint32_t>> neighbours(count);
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t corner = face.begin, before = face.end - 1; corner < face.end;
         before = corner++) {
      neighbours[mesh.corners[corner]].insert(mesh.corners[before]);
      neighbours[mesh.corners[before]].insert(mesh.corners[corner]);
    }
  }

  std::vector<double> weights(count);
  Vec3 n(0), a(0);
  double total = 0;
  for (size_t i = 0; i < count; ++i) {
    const double x = distance(old[i], c) / r;
    weights[i] = x <= 1 ? 1 - 3 * x * x + 2 * x * x * x : 0;
    normals[i] = normalized(normals[i]);
    n += weights[i] * normals[i];
    a += weights[i] * old[i];
    total += weights[i];
  }
  n = normalized(n);
  a /= total > 0 ? total : 1;

  for (size_t i = 0; i < count; ++i) {
    const Vec3 p = old[i], g = (c - p) - n * dot(c - p, n);
    const double f = weights[i] * (1 - mesh.mask[i]), t = std::min(1.0, f * std::max(0.1, k));
    const double d = dot(p - a, n), d_clay = dot(p - (a + n * s * step), n);
    Vec3 mean(0);
    for (const uint32_t other : neighbours[i]) mean += old[other] / (1.0 * neighbours[i].size());

    Vec3& moved = mesh.positions.edit()[i];
    switch (brush) {
      case Brush::Draw: moved = p + n * s * step * f; break;
      case Brush::Inflate: moved = p + normals[i] * s * step * f; break;
      case Brush::Flatten: moved = p - n * d * t; break;
      case Brush::Clay: moved = s * d_clay < 0 ? p - n * d_clay * t : p; break;
      case Brush::Scrape: moved = s * d > 0 ? p - n * d * t : p; break;
      case Brush::Fill: moved = s * d < 0 ? p - n * d * t : p; break;
      case Brush::Smooth: moved = p + (mean - p) * t; break;
      case Brush::Pinch: moved = p + g * s * 0.3 * k * f; break;
      case Brush::Crease: moved = p + g * 0.3 * k * f - n * s * 0.6 * step * f; break;
      case Brush::Grab:
      case Brush::SnakeHook: moved = p + dab.travel * f; break;
      case Brush::Mask:
        mesh.mask.edit()[i] = std::clamp(mesh.mask[i] + s * weights[i] * k, 0.0, 1.0);
        break;
      case Brush::ClayStrips:
      case Brush::SmoothVolume: return {};
    }
  }
  return mesh;
}

}  // namespace moulage::sculpt
