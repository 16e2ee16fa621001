#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <vector>

#include "moulage/cloth/springs.h"

namespace moulage::test {

/// The Springs model as anyone would first write it: an array of points, an array of springs, and
/// a spatial hash that is filled again in each substep, with no allocation. It is the reference for
/// the results and the speed of SpringCloth.
class PlainSprings {
 public:
  PlainSprings(const cloth::Sheet& sheet, cloth::SpringSettings settings)
      : settings_(std::move(settings)),
        mass_(sheet.area * settings_.density / (sheet.columns * sheet.rows)),
        cell_starts_(4 * sheet.mesh.vertex_count() + 1),
        cell_points_(sheet.mesh.vertex_count()) {
    for (const Vec3& position : sheet.mesh.positions) points_.push_back({position, position});
    for (const auto [column, row] : settings_.pinned) {
      points_[row * sheet.columns + column].pinned = true;
    }
    for (auto& plane : settings_.colliders.planes) plane.normal = normalize(plane.normal);
    const double ks = settings_.ks;
    if (settings_.structural) connect(sheet, 1, 0, ks), connect(sheet, 0, 1, ks);
    if (settings_.shearing) connect(sheet, 1, 1, ks), connect(sheet, -1, 1, ks);
    if (settings_.bending) connect(sheet, 2, 0, 0.2 * ks), connect(sheet, 0, 2, 0.2 * ks);
    // The model leaves open the order in which springs are shortened. This is the engine's.
    std::ranges::stable_sort(springs_, {}, [](const Spring& spring) {
      const size_t band = spring.a / cloth::points_per_task;
      return std::tuple(band % 2, band);
    });
  }

  void step() {
    for (int i = 0; i < settings_.substeps; ++i) {
      integrate();
      if (settings_.thickness > 0) repel();
      collide(true);
      limit_stretch();
      collide(false);
    }
  }

  [[nodiscard]] const Vec3& position(size_t i) const { return points_[i].position; }

 private:
  struct Point {
    Vec3 position, previous;
    Vec3 force{0}, correction{0};
    bool pinned = false;
  };
  struct Spring {
    int a, b;
    double rest, ks;
  };

  void connect(const cloth::Sheet& sheet, int across, int down, double ks) {
    for (const int turn : {0, 1}) {
      for (int row = 0; row + down < sheet.rows; ++row) {
        for (int column = 0; column < sheet.columns; ++column) {
          if (column + across < 0 || column + across >= sheet.columns) continue;
          if ((down > 0 ? row / down : column / across) % 2 != turn) continue;
          const int a = row * sheet.columns + column, b = a + down * sheet.columns + across;
          springs_.push_back({a, b, distance(position(a), position(b)), ks});
        }
      }
    }
  }

  void integrate() {
    for (Point& point : points_) point.force = mass_ * settings_.gravity;
    for (const Spring& spring : springs_) {
      const Vec3 along = position(spring.b) - position(spring.a);
      const double size = length(along);
      const Vec3 force = along * (spring.ks * (size - spring.rest) / size);
      points_[spring.a].force += force;
      points_[spring.b].force -= force;
    }
    const double dt = 1 / (settings_.fps * settings_.substeps);
    const double kept = 1 - settings_.damping / 100, move_per_force = dt * dt / mass_;
    for (Point& point : points_) {
      if (point.pinned) continue;
      const Vec3 move = kept * (point.position - point.previous) + point.force * move_per_force;
      point.previous = point.position;
      point.position += move;
    }
  }

  [[nodiscard]] size_t bucket(int x, int y, int z) const {
    const uint32_t hash = (x * 73856093U) ^ (y * 19349663U) ^ (z * 83492791U);
    return hash % static_cast<uint32_t>(cell_starts_.size() - 1);
  }

  /// Cells are twice the range, so the points near one lie in eight cells.
  void repel() {
    const double range = 2 * settings_.thickness, per_length = 1 / (2 * range);
    const auto cell = [&](const Vec3& at) { return glm::ivec3(floor(at * per_length)); };
    const auto bucket_of = [&](const Point& point) {
      const glm::ivec3 at = cell(point.position);
      return bucket(at.x, at.y, at.z);
    };
    std::ranges::fill(cell_starts_, 0);
    for (const Point& point : points_) ++cell_starts_[bucket_of(point)];
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    for (size_t i = 0; i < points_.size(); ++i) {
      cell_points_[--cell_starts_[bucket_of(points_[i])]] = static_cast<int>(i);
    }

    for (Point& point : points_) {
      const glm::ivec3 low = cell(point.position - range);
      size_t visited[8];
      Vec3 sum(0);
      int count = 0;
      for (int corner = 0; corner < 8; ++corner) {
        const size_t at = bucket(low.x + corner % 2, low.y + corner / 2 % 2, low.z + corner / 4);
        visited[corner] = at;
        if (std::find(visited, visited + corner, at) != visited + corner) continue;
        for (int k = cell_starts_[at]; k < cell_starts_[at + 1]; ++k) {
          const Vec3 away = point.position - position(cell_points_[k]);
          const double squared = dot(away, away);
          if (squared == 0 || squared >= range * range) continue;
          sum += away * (range / std::sqrt(squared) - 1);
          ++count;
        }
      }
      point.correction = count > 0 ? sum / (1.0 * count * settings_.substeps) : Vec3(0);
    }
    for (Point& point : points_) {
      if (!point.pinned) point.position += point.correction;
    }
  }

  void collide(bool with_friction) {
    for (Point& point : points_) {
      if (point.pinned) continue;
      const auto aim_at = [&](const Vec3& aim, double friction) {
        point.position =
            with_friction ? point.previous + (1 - friction) * (aim - point.previous) : aim;
      };
      for (const auto& sphere : settings_.colliders.spheres) {
        const Vec3 outward = point.position - sphere.center;
        if (dot(outward, outward) >= sphere.radius * sphere.radius) continue;
        aim_at(sphere.center + normalize(outward) * sphere.radius, sphere.friction);
      }
      for (const auto& plane : settings_.colliders.planes) {
        const double height = dot(point.position - plane.point, plane.normal);
        const bool was_above = dot(point.previous - plane.point, plane.normal) >= 0;
        if (was_above == (height >= 0)) continue;
        aim_at(point.position + plane.normal * ((was_above ? 1e-4 : -1e-4) - height),
               plane.friction);
      }
    }
  }

  void limit_stretch() {
    for (const Spring& spring : springs_) {
      Point &a = points_[spring.a], &b = points_[spring.b];
      const Vec3 along = b.position - a.position;
      const double squared = dot(along, along), limit = 1.1 * spring.rest;
      if (squared <= limit * limit || (a.pinned && b.pinned)) continue;
      const Vec3 excess = along * (1 - limit / std::sqrt(squared));
      if (!a.pinned) a.position += b.pinned ? excess : excess / 2.0;
      if (!b.pinned) b.position -= a.pinned ? excess : excess / 2.0;
    }
  }

  cloth::SpringSettings settings_;
  double mass_;
  std::vector<Point> points_;
  std::vector<Spring> springs_;
  std::vector<int> cell_starts_, cell_points_;
};

struct SpringScene {
  const char* name;
  cloth::Sheet sheet;
  cloth::SpringSettings settings;
};

/// The classic scenes with any number of points a side. The thickness follows the spacing, and
/// grids past 100 get softer springs, so that 30 substeps stay stable.
inline std::vector<SpringScene> classic_scenes(int side) {
  const cloth::Sheet flat = cloth::make_sheet({.columns = side, .rows = side});
  const cloth::Sheet upright = cloth::make_sheet({.columns = side, .rows = side, .upright = true});
  const cloth::SpringSettings base{.ks = 5000 * std::min(1.0, 10'000.0 / (side * side)),
                                   .thickness = 0.0095 * 49 / (side - 1)};
  std::vector<SpringScene> scenes{{"pinned2", flat, base},
                                  {"pinned4", flat, base},
                                  {"sphere", flat, base},
                                  {"plane", flat, base},
                                  {"selfCollision", upright, base}};
  const int last = side - 1;
  scenes[0].settings.pinned = {{0, 0}, {last, 0}};
  scenes[1].settings.pinned = {{0, 0}, {last, 0}, {0, last}, {last, last}};
  scenes[2].settings.colliders.spheres = {{{0.5, 0.2, 0.5}, 0.2, 0.3}};
  scenes[3].settings.colliders.planes = scenes[4].settings.colliders.planes = {{}};
  return scenes;
}

}  // namespace moulage::test
