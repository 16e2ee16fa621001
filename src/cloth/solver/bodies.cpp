#include "moulage/cloth/solver/bodies.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/spatial/triangle.h"

namespace moulage::cloth {

Bodies::Bodies(std::span<const Obstacle> obstacles, double cell, uint32_t first_point,
               const Context& context)
    : first_point_(first_point) {
  for (const Obstacle& obstacle : obstacles) {
    validate(obstacle);
    Body& added = bodies_.emplace_back(Body{.obstacle = obstacle});
    const auto* capsule = std::get_if<Capsule>(&obstacle.shape);
    if (const auto* mesh = std::get_if<Mesh>(&obstacle.shape)) {
      added.shell = make_shell(*mesh, context);
      Adjacency adjacency = find_adjacency(added.shell.triangles, context);
      // A figure with a few holes, such as eyes, still has an inside.
      added.closed = adjacency.border_edges * 200 <= adjacency.edges.size();
      added.edges = std::move(adjacency.edges);
      for (const uint32_t vertex : added.shell.vertex_of_point) {
        added.shape.edit().push_back(mesh->positions[vertex]);
      }
    } else if (capsule && capsule->radius < 3 * cell) {
      added.shape = {capsule->from, capsule->to};
      added.edges = {{0, 1}};
      added.obstacle.margin = capsule->radius;
    }
    added.points_from = added.points_to = added.shape;
    added.first_point = first_point + points();
    body_of_point_.resize(points() + added.shape.size(), bodies_.size() - 1);
  }
}

Bodies::Body& Bodies::body(size_t obstacle) {
  if (obstacle >= bodies_.size()) fail("there is no collider {} to move", obstacle);
  return bodies_[obstacle];
}

void Bodies::move(size_t obstacle, const Mat4& world_from_start) {
  Body& moved = body(obstacle);
  if (!std::isnormal(determinant(world_from_start))) fail("a collider's motion flattens it");
  if (moved.to == world_from_start) return;
  moved.to = world_from_start;
  moved.points_to = moved.shape;
  for (Vec3& point : moved.points_to.edit()) point = transform_point(world_from_start, point);
}

void Bodies::deform(size_t obstacle, std::span<const Vec3> positions) {
  Body& moved = body(obstacle);
  if (moved.shell.triangles.empty() || positions.size() != moved.shell.point_of_vertex.size()) {
    fail("collider {} is not a mesh of {} vertices", obstacle, positions.size());
  }
  std::vector<Vec3> points;
  for (const uint32_t vertex : moved.shell.vertex_of_point) {
    if (!std::isfinite(length(positions[vertex]))) fail("a collider moves to no finite place");
    points.push_back(positions[vertex]);
  }
  moved.points_to = std::move(points);
}

void Bodies::end_frame() {
  for (Body& each : bodies_) {
    each.from = each.to;
    each.points_from = each.points_to;
  }
}

bool Bodies::points_move() const {
  return std::ranges::any_of(bodies_, [](const Body& b) { return b.points_from != b.points_to; });
}

bool Bodies::any_move() const {
  return points_move() ||
         std::ranges::any_of(bodies_, [](const Body& b) { return b.from != b.to; });
}

double Bodies::travel(const Box& around) const {
  double most = 0;
  for (const Body& each : bodies_) {
    const auto follow = [&](const Vec3& point) {
      most = std::max(most, length(transform_point(each.to - each.from, point)));
    };
    if (const auto* capsule = std::get_if<Capsule>(&each.obstacle.shape)) {
      follow(capsule->from);
      follow(capsule->to);
    } else if (std::holds_alternative<HalfSpace>(each.obstacle.shape)) {
      follow(transform_point(inverse(each.from), around.center()));
    } else if (!each.points_from.shares(each.points_to)) {
      for (size_t i = 0; i < each.shape.size(); ++i) {
        const double far = distance(each.points_from[i], each.points_to[i]);
        if (far > most && around.distance_squared(each.points_from[i]) <=
                              length_squared(around.size()) + far * far)
          most = far;
      }
    }
  }
  return most;
}

std::vector<uint32_t> Bodies::features(size_t corners) const {
  std::vector<uint32_t> points;
  for (const Body& each : bodies_) {
    const auto add = [&](const auto& features) {
      for (const auto& feature : features) {
        for (const uint32_t point : feature) points.push_back(each.first_point + point);
      }
    };
    if (corners == 3) add(each.shell.triangles);
    if (corners == 2) add(each.edges);
    for (uint32_t i = 0; corners == 1 && i < each.shape.size(); ++i) {
      points.push_back(each.first_point + i);
    }
  }
  return points;
}

std::optional<Solid> Bodies::solid(const Body& body, const Space& space, double time) {
  const Mat4 pose = body.pose(time);
  if (const auto* capsule = std::get_if<Capsule>(&body.obstacle.shape)) {
    return Solid{false, space.to_cells(transform_point(pose, capsule->from)),
                 transform_vector(pose, capsule->to - capsule->from) / space.cell,
                 capsule->radius / space.cell};
  }
  if (const auto* half = std::get_if<HalfSpace>(&body.obstacle.shape)) {
    return Solid{true, space.to_cells(transform_point(pose, half->point)),
                 normalized(normal_matrix(Mat3(pose)) * half->normal)};
  }
  return std::nullopt;
}

std::vector<MovingSolid> Bodies::solids(const Space& space, double from, double to) const {
  std::vector<MovingSolid> all;
  for (const Body& each : bodies_) {
    const std::optional<Solid> start = solid(each, space, from);
    if (!start) continue;
    all.push_back({*start, *solid(each, space, to), Mat4(0), each.obstacle.friction});
    const Mat4 pose = each.pose(from);
    if (each.from == each.to || !std::isnormal(determinant(pose))) continue;
    Mat4& travel = all.back().travel = (each.pose(to) - pose) * inverse(pose);
    travel[3] = Vec4(transform_point(travel, space.origin) / space.cell, 0);
  }
  return all;
}

void Bodies::place(const Space& space, double from, double to, double extra, Sweep& sweep) const {
  for (const Body& each : bodies_) {
    const auto radius = static_cast<float>(each.obstacle.margin / space.cell + extra);
    for (size_t i = 0; i < each.shape.size(); ++i) {
      sweep.start[each.first_point + i] = {space.to_cells(each.point(i, from)), -radius};
      sweep.end[each.first_point + i] = {space.to_cells(each.point(i, to))};
    }
  }
}

void Bodies::clear_of_mesh(const Body& body, const Space& space, double time,
                           std::span<const Vec3> points, double reach, std::span<Clearance> least) {
  std::vector<Vec3> at(body.shape.size());
  for (size_t i = 0; i < at.size(); ++i) at[i] = space.to_cells(body.point(i, time));
  const std::vector<Triangle>& triangles = body.shell.triangles;
  std::vector<Box> boxes(triangles.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (const uint32_t corner : triangles[i]) boxes[i].add(at[corner]);
  }
  const BoxTree tree(boxes);
  const double margin = body.obstacle.margin / space.cell;

  // A ray from inside leaves more often than it enters. Three vote, in case of holes.
  const auto is_inside = [&](const Vec3& point) {
    int votes = 0;
    for (const Vec3& way :
         {Vec3(0.91, 0.33, 0.25), Vec3(-0.37, 0.87, -0.31), Vec3(-0.29, -0.41, 0.86)}) {
      const ShearedRay ray({point, way});
      int windings = 0;
      tree.for_each([&](const Box& box) { return ray.enter(box) < infinity; },
                    [&](uint32_t i) {
                      const auto [a, b, c] = triangles[i];
                      if (!ray.intersect(at[a], at[b], at[c])) return;
                      windings += dot(cross(at[b] - at[a], at[c] - at[a]), way) > 0 ? 1 : -1;
                    });
      votes += windings != 0;
    }
    return votes >= 2;
  };

  for (size_t k = 0; k < points.size(); ++k) {
    const Vec3& point = points[k];
    const bool inside =
        body.closed && tree.bounds().distance_squared(point) == 0 && is_inside(point);
    double limit = inside ? infinity : (reach + margin) * (reach + margin);
    std::optional<Clearance> nearest;
    tree.search([&](const Box& box) { return box.distance_squared(point); }, limit,
                [&](uint32_t i) {
                  const Vec3 a = at[triangles[i][0]], b = at[triangles[i][1]],
                             c = at[triangles[i][2]];
                  const Vec3 out = point - Mat3(a, b, c) * nearest_weights(point, a, b, c);
                  if (length_squared(out) >= limit) return;
                  limit = length_squared(out);
                  const double side = inside ? -1 : 1;
                  Vec3 normal = limit > 1e-10 ? out * side : cross(b - a, c - a);
                  // Cloth that starts in an open sheet goes on top of it.
                  if (limit <= 1e-10 && !body.closed && normal.y < 0) normal = -normal;
                  nearest = {side * std::sqrt(limit) - margin, normalized(normal)};
                });
    if (nearest && nearest->distance < least[k].distance) least[k] = *nearest;
  }
}

std::vector<Clearance> Bodies::clearances(const Space& space, double time,
                                          std::span<const Vec3> points, double reach) const {
  std::vector<Clearance> least(points.size());
  for (const Body& each : bodies_) {
    const std::optional<Solid> shape = solid(each, space, time);
    if (!shape) clear_of_mesh(each, space, time, points, reach, least);
    for (size_t i = 0; shape && i < points.size(); ++i) {
      const Clearance clearance = shape->clearance(points[i]);
      if (clearance.distance < least[i].distance) least[i] = clearance;
    }
  }
  return least;
}

}  // namespace moulage::cloth
