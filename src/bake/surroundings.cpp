#include "moulage/bake/surroundings.h"

#include <algorithm>

#include "moulage/bake/kernels.h"
#include "moulage/core/portable_math.h"

namespace moulage::bake {
namespace {

/// Sobol's sequence: each run of 2ⁿ points from a multiple of 2ⁿ covers the unit square evenly.
Vec2 sobol_point(uint32_t index) {
  uint32_t x = 0x1b873593, y = 0x2c1b3c6d;  // Any digital shift keeps it off the square's edges.
  for (uint32_t across = 1U << 31, down = across; index != 0; index >>= 1) {
    if (index & 1) {
      x ^= across;
      y ^= down;
    }
    across >>= 1;
    down ^= down >> 1;
  }
  return Vec2(x, y) * 0x1p-32;
}

/// Shirley and Chiu's concentric map to the disc, lifted to the hemisphere.
Vec3f diffuse_direction(Vec2 point) {
  const Vec2 p = point * 2.0 - 1.0;
  const bool is_wide = std::abs(p.x) > std::abs(p.y);
  const double radius = is_wide ? p.x : p.y;
  const auto [sine, cosine] = portable::sin_cos(pi / 4 * (is_wide ? p.y / p.x : 2 - p.x / p.y));
  return {radius * cosine, radius * sine, std::sqrt(1 - radius * radius)};
}

Active where_found(const Hits& hits) {
  Active active;
  for (int i = 0; i < packet_size; ++i) active[i] = hits.triangle[i] != no_index ? -1 : 0;
  return active;
}

/// The mean of value(tfar) over each sample's rays, once trace() has run on them.
template <class Trace, class Value>
void average_rays(const Hits& hits, float side, const Directions& directions,
                  const PerSample<int>& patterns, float length, const Trace& trace,
                  const Value& value, Floats& result) {
  Hemispheres hemispheres;
  find_hemispheres(hits, side, ray_offset, hemispheres);
  const Active active = where_found(hits);
  result.fill(0);
  for (int sample = 0; sample < directions.samples(); ++sample) {
    Vectors local;
    for (int i = 0; i < packet_size; ++i) local.set(i, directions.at(sample, patterns[i]));
    RTCRayHit16 rays;
    scatter(hemispheres, local, length, rays.ray);
    trace(active, rays);
    for (int i = 0; i < packet_size; ++i) result[i] += value(rays.ray.tfar[i]);
  }
  for (float& sum : result) sum /= static_cast<float>(directions.samples());
}

void set_ray(RTCRay16& rays, int i, const Vec3f& from, const Vec3f& to) {
  rays.org_x[i] = from.x;
  rays.org_y[i] = from.y;
  rays.org_z[i] = from.z;
  rays.dir_x[i] = to.x - from.x;
  rays.dir_y[i] = to.y - from.y;
  rays.dir_z[i] = to.z - from.z;
  rays.tnear[i] = rays.time[i] = 0;
  rays.tfar[i] = 1.001F;  // The two legs of a path overlap, so a plane cannot slip between them.
}

}  // namespace

Directions::Directions(int samples) : samples_(samples) {
  const double rows = std::round(std::sqrt(samples));
  std::vector<Vec2> points(samples);
  for (int pattern = 0; pattern < pattern_side * pattern_side; ++pattern) {
    for (int i = 0; i < samples; ++i) points[i] = sobol_point(pattern * samples + i);
    std::ranges::sort(points, {}, [&](Vec2 p) { return std::floor(p.y * rows) + p.x; });
    for (const Vec2 point : points) directions_.push_back(diffuse_direction(point));
  }
}

void find_openness(const HighSurface& high, const Hits& hits, const Directions& directions,
                   const PerSample<int>& patterns, float distance, Floats& result) {
  average_rays(
      hits, 1, directions, patterns, distance,
      [&](const Active& active, RTCRayHit16& rays) { high.rays.occlude(active, rays.ray); },
      [](float far) { return far < 0 ? 0.0F : 1.0F; }, result);
}

void find_thickness(const HighSurface& high, const Hits& hits, const Directions& directions,
                    const PerSample<int>& patterns, float range, Floats& result) {
  average_rays(
      hits, -1, directions, patterns, range,
      [&](const Active& active, RTCRayHit16& rays) { high.rays.intersect(active, rays, false); },
      [range](float far) { return far / range; }, result);
}

// A path from above the point, out to the radius and back to below it, meets the surface whether
// that falls away or rises, at a hard edge too, and however the mesh is cut into triangles.
void find_curvature(const HighSurface& high, const Hits& hits, float radius, float side,
                    Floats& result) {
  constexpr int paths = 8;
  Hemispheres bases;
  find_hemispheres(hits, 1, 0, bases);
  result.fill(0);
  for (int path = 0; path < paths; ++path) {
    const auto [sine, cosine] = portable::sin_cos_degrees(360.0 * (path + 0.5) / paths);
    Active active = where_found(hits);
    Vectors aside;
    for (int i = 0; i < packet_size; ++i) {
      aside.set(i, bases.across[i] * static_cast<float>(cosine) +
                       bases.along[i] * static_cast<float>(sine));
    }
    for (const bool returns : {false, true}) {
      RTCRayHit16 rays;
      for (int i = 0; i < packet_size; ++i) {
        const Vec3f point = bases.origin[i], up = bases.up[i] * radius;
        const Vec3f turn = point + aside[i] * radius;
        set_ray(rays.ray, i, returns ? turn : point + up, returns ? point - up : turn);
      }
      high.rays.intersect(active, rays, true);
      for (int i = 0; i < packet_size; ++i) {
        if (rays.hit.geomID[i] == no_index) continue;
        active[i] = 0;
        const Vec3f normal =
            side * unit(high.normal(rays.hit.primID[i], rays.hit.u[i], rays.hit.v[i]));
        const Vec3f way(rays.ray.dir_x[i], rays.ray.dir_y[i], rays.ray.dir_z[i]);
        // The back of a surface is another layer's, and says nothing of this one.
        if (dot(normal, way) < 0) result[i] += dot(normal, aside[i]) / paths;
      }
    }
  }
}

}  // namespace moulage::bake
