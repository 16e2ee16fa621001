#pragma once

#include "moulage/cloth/obstacle.h"
#include "moulage/cloth/solver/shell.h"
#include "moulage/cloth/solver/sweep_tree.h"
#include "moulage/mesh/box_tree.h"

namespace moulage::cloth {

/// Where the solver's space lies in the world.
struct Space {
  Vec3 origin{0};
  double cell = 1;

  [[nodiscard]] Vec3 to_cells(const Vec3& world) const { return (world - origin) / cell; }
  [[nodiscard]] Vec3 to_world(const Vec3& cells) const { return origin + cells * cell; }
};

/// The way out of an obstacle.
struct Clearance {
  double distance = infinity;  ///< Negative inside
  Vec3 normal{0, 1, 0};
};

/// A capsule or a half-space at one time, in the solver's space.
struct Solid {
  bool flat = false;
  Vec3 point{0};
  Vec3 axis{0};  ///< To a capsule's other end, or a half-space's unit normal
  double radius = 0;

  [[nodiscard]] Clearance clearance(const Vec3& of) const {
    const Vec3 out = of - point;
    if (flat) return {dot(out, axis), axis};
    const double along = dot(out, axis);
    const Vec3 across = along > 0 ? out - axis * std::min(1.0, along / dot(axis, axis)) : out;
    const double size = length(across);
    return size > 0 ? Clearance{size - radius, across * (1 / size)} : Clearance{-radius};
  }
};

/// A solid through one step.
struct MovingSolid {
  Solid start, end;
  Mat4 travel{0};  ///< Takes a place at the start to how far the solid there moves
  std::optional<double> friction;
};

/// The obstacles as they move through a frame, whose times run from 0 to 1. Meshes add points and
/// features to the sweep, and so do capsules that are thin enough to slip between cloth's points.
class Bodies {
 public:
  Bodies(std::span<const Obstacle> obstacles, double cell, uint32_t first_point,
         const Context& context);

  void move(size_t obstacle, const Mat4& world_from_start);
  void deform(size_t obstacle, std::span<const Vec3> positions);
  void end_frame();

  [[nodiscard]] bool empty() const { return bodies_.empty(); }
  [[nodiscard]] size_t points() const { return body_of_point_.size(); }
  [[nodiscard]] bool points_move() const;
  [[nodiscard]] bool any_move() const;
  /// How far any part of them moves in this frame near `around`, m.
  [[nodiscard]] double travel(const Box& around) const;
  [[nodiscard]] std::optional<double> friction(uint32_t point) const {
    return bodies_[body_of_point_[point - first_point_]].obstacle.friction;
  }
  /// The points of those features that have 1, 2 or 3.
  [[nodiscard]] std::vector<uint32_t> features(size_t corners) const;

  [[nodiscard]] std::vector<MovingSolid> solids(const Space& space, double from, double to) const;
  /// Writes their points. Each has the radius `extra`, in cells, as well as its own.
  void place(const Space& space, double from, double to, double extra, Sweep& sweep) const;

  /// For each point, in the solver's space, the way out of the obstacle that it is deepest in or
  /// nearest to. Meshes count only within `reach`.
  [[nodiscard]] std::vector<Clearance> clearances(const Space& space, double time,
                                                  std::span<const Vec3> points, double reach) const;

 private:
  struct Body {
    Obstacle obstacle;
    Mat4 from{1}, to{1};
    Shell shell;
    std::vector<Edge> edges;
    bool closed = false;
    uint32_t first_point = 0;
    Buffer<Vec3> shape, points_from, points_to;

    [[nodiscard]] Mat4 pose(double time) const { return from + (to - from) * time; }
    [[nodiscard]] Vec3 point(size_t i, double time) const {
      return points_from[i] + (points_to[i] - points_from[i]) * time;
    }
  };

  Body& body(size_t obstacle);
  static std::optional<Solid> solid(const Body& body, const Space& space, double time);
  static void clear_of_mesh(const Body& body, const Space& space, double time,
                            std::span<const Vec3> points, double reach, std::span<Clearance> least);

  std::vector<Body> bodies_;
  std::vector<uint32_t> body_of_point_;
  uint32_t first_point_;
};

}  // namespace moulage::cloth
