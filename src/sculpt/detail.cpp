// Splits, flips and collapses, as in Botsch and Kobbelt, "A remeshing approach to multiresolution
// modeling" (2004). Long neighbours are split first, after Rivara's longest-edge bisection (1984).
#include "moulage/sculpt/detail.h"

#include <algorithm>
#include <queue>

#include "moulage/core/error.h"
#include "moulage/mesh/leaf_kernels.h"
#include "moulage/mesh/surgery.h"
#include "moulage/spatial/triangle.h"

namespace moulage::sculpt {
namespace {

constexpr double most_new_triangles = 2e7;

/// Where, and how finely. Lengths here and below are squared.
struct Goal {
  const Placement& placement;
  std::span<const Vec3> centers;
  double radius;
  double longest;
  double shortest;

  [[nodiscard]] bool reaches(const Vec3& point, double margin = 0) const {
    return std::ranges::any_of(centers, [&](const Vec3& center) {
      return length_squared(placement.vector_to_world(point - center)) <=
             (radius + margin) * (radius + margin);
    });
  }
};

struct Edge {
  double length;
  uint32_t a, b;
  auto operator<=>(const Edge&) const = default;
};

/// The points that may have work: with an edge too long within reach, or too short under the brush.
struct Suspects {
  std::vector<Slot> with_long_edges, with_short_edges;
};

std::vector<Suspects> find_suspects(const LiveSurface& live, const Goal& goal,
                                    const Context& context) {
  std::vector<uint32_t> leaves;
  live.tree().for_each(
      [&](const Box& box) {
        return std::ranges::any_of(goal.centers, [&](const Vec3& center) {
          return goal.placement.least_distance_squared(box, center) <= goal.radius * goal.radius;
        });
      },
      [&](uint32_t leaf) { leaves.push_back(leaf); });
  std::ranges::sort(leaves);

  std::vector<Suspects> suspects(leaves.size());
  context.parallel_each(leaves.size(), LiveSurface::grain(leaves.size()), [&](size_t i) {
    const Leaf& leaf = live.surface().leaf(leaves[i]);
    const EdgeLengths lengths(live.surface(), leaves[i], live.stencil(leaves[i]), goal.placement);
    for (uint32_t k = 0; k < leaf.size(); ++k) {
      const double longest = get(lengths.longest, k);
      if (longest > goal.longest && goal.reaches(get(leaf.positions(), k), std::sqrt(longest))) {
        suspects[i].with_long_edges.push_back(Slot::at(leaves[i], k));
      }
      if (get(lengths.shortest, k) < goal.shortest && goal.reaches(get(leaf.positions(), k))) {
        suspects[i].with_short_edges.push_back(Slot::at(leaves[i], k));
      }
    }
  });
  return suspects;
}

class Remesher {
 public:
  Remesher(Surgery& surgery, const Goal& goal, const Context& context)
      : surgery_(surgery), region_(surgery.region()), goal_(goal), context_(context) {}

  void run(std::span<const Suspects> suspects) {
    std::vector<uint32_t> crowded;
    double area = 0;
    for (const Suspects& each : suspects) {
      for (const Slot slot : each.with_long_edges) {
        const uint32_t point = region_.point_at(slot);
        region_.for_each_corner(point, [&](uint32_t corner) {
          // Both ends of a triangle's longest edge are suspects, so one of them is enough.
          const Edge edge = longest_edge(corner / 3);
          if (edge.a == point && queue_split(corner / 3, edge))
            area += length(normal(corner / 3)) / 2;
        });
      }
      for (const Slot slot : each.with_short_edges) crowded.push_back(region_.point_at(slot));
    }
    refuse_if_too_fine(area);
    split_long_edges();
    flip_around(added_);
    crowded.insert(crowded.end(), added_.begin(), added_.end());
    collapse_short_edges(crowded);
  }

 private:
  [[nodiscard]] const Vec3& position(uint32_t point) const { return region_.point(point).position; }

  /// From one point to another, in the world.
  [[nodiscard]] Vec3 span(uint32_t from, uint32_t to) const {
    return goal_.placement.vector_to_world(position(to) - position(from));
  }

  [[nodiscard]] Edge edge(uint32_t a, uint32_t b) const {
    return {length_squared(span(a, b)), a, b};
  }

  [[nodiscard]] Vec3 normal(uint32_t triangle) const {
    const auto [a, b, c] = region_.triangle(triangle).points;
    return cross(span(a, b), span(a, c));
  }

  [[nodiscard]] Edge longest_edge(uint32_t triangle) const {
    const auto [a, b, c] = region_.triangle(triangle).points;
    return std::ranges::max({edge(a, b), edge(b, c), edge(c, a)}, {}, &Edge::length);
  }

  [[nodiscard]] bool is_under_brush(uint32_t triangle, double longest) const {
    const auto [a, b, c] = region_.triangle(triangle).points;
    if (goal_.reaches(position(a))) return true;
    if (!goal_.reaches(position(a), std::sqrt(longest))) return false;
    return std::ranges::any_of(goal_.centers, [&](const Vec3& center) {
      const Vec3 first = goal_.placement.vector_to_world(position(a) - center);
      const Mat3 corners(first, first + span(a, b), first + span(a, c));
      const Vec3 weights = nearest_weights(Vec3(0), corners[0], corners[1], corners[2]);
      return length_squared(corners * weights) <= goal_.radius * goal_.radius;
    });
  }

  /// Whether the edge is fully masked, or borders a hidden face.
  [[nodiscard]] bool is_protected(const Edge& edge, std::span<const Surgery::Wing> wings) const {
    const OpenRegion::Point &a = region_.point(edge.a), &b = region_.point(edge.b);
    return (a.mask == 1 && b.mask == 1) || !a.shown || !b.shown ||
           std::ranges::any_of(wings, [&](const Surgery::Wing& wing) {
             return !region_.point(region_.point_of(wing.opposite)).shown;
           });
  }

  void refuse_if_too_fine(double coarse_area) const {
    const double brush_area = 4 * pi * goal_.radius * goal_.radius * goal_.centers.size();
    const double triangles = std::min(coarse_area, brush_area) / (0.2 * goal_.longest);
    if (triangles <= most_new_triangles) return;
    fail("a detail of {:.3g} would add about {:.2g} triangles in one dab; use {:.2g} or more",
         std::sqrt(goal_.longest), triangles,
         1.1 * std::sqrt(goal_.longest * triangles / most_new_triangles));
  }

  void check_cancelled() {
    if (++steps_ % 4096 == 0) context_.check_cancelled();
  }

  bool queue_split(uint32_t triangle, const Edge& longest) {
    if (longest.length <= goal_.longest || !is_under_brush(triangle, longest.length)) return false;
    long_edges_.push(longest);
    return true;
  }

  void split_long_edges() {
    while (!long_edges_.empty()) {
      const Edge longest = long_edges_.top();
      long_edges_.pop();
      split(longest);
    }
  }

  /// Splits any much longer edge of its triangles first, so that detail grades off into a coarse
  /// surface instead of making slivers. If one of those is protected, this edge stays too: slivers
  /// would otherwise pile up against it without end.
  bool split(const Edge& target) {
    // From 1.5 up, an apex could hop for ever between the thirds of a protected edge.
    constexpr double much_longer = 1.4 * 1.4;
    check_cancelled();
    for (;;) {
      const std::span<const Surgery::Wing> wings = surgery_.wings(target.a, target.b);
      if (wings.empty()) return true;
      if (is_protected(target, wings)) return false;
      Edge longer = target;
      for (const Surgery::Wing& wing : wings) {
        const uint32_t apex = region_.point_of(wing.opposite);
        longer = std::ranges::max({longer, edge(target.a, apex), edge(target.b, apex)}, {},
                                  &Edge::length);
      }
      if (longer.length <= much_longer * target.length) break;
      if (!split(longer)) return false;
    }
    if (flip_between_slivers(target)) return true;
    // At the limit of precision, the middle is one of the ends.
    const Vec3 halfway = (position(target.a) + position(target.b)) / 2.0;
    if (halfway == position(target.a) || halfway == position(target.b)) return false;
    const uint32_t middle = surgery_.split(target.a, target.b);
    if (middle == no_index) return false;
    added_.push_back(middle);
    queue_splits_around(middle);
    return true;
  }

  /// Halving a sliver's edges makes four slivers, where two would do. So an edge that runs between
  /// two close points gives way to one that joins them.
  bool flip_between_slivers(const Edge& target) {
    const std::span<const Surgery::Wing> wings = surgery_.wings(target.a, target.b);
    if (wings.size() != 2) return false;
    const uint32_t c = region_.point_of(wings[0].opposite), d = region_.point_of(wings[1].opposite);
    if (edge(c, d).length >= goal_.shortest || !flip_improves(target.a, target.b) ||
        !surgery_.flip(target.a, target.b)) {
      return false;
    }
    queue_splits_around(c);
    return true;
  }

  void queue_splits_around(uint32_t point) {
    region_.for_each_corner(
        point, [&](uint32_t corner) { queue_split(corner / 3, longest_edge(corner / 3)); });
  }

  /// Makes the triangles at new points Delaunay, where the surface is nearly flat.
  void flip_around(std::span<const uint32_t> points) {
    std::vector<std::pair<uint32_t, uint32_t>> rim;
    for (const uint32_t point : points) {
      check_cancelled();
      region_.for_each_corner(point, [&](uint32_t corner) {
        // Only an edge that faces an obtuse angle on one of its sides can need a flip.
        for (uint32_t k = 0; k < 3; ++k) {
          const uint32_t apex = region_.point_of(corner, k);
          const uint32_t a = region_.point_of(corner, k + 1), b = region_.point_of(corner, k + 2);
          if (dot(span(apex, a), span(apex, b)) < 0) rim.emplace_back(a, b);
        }
      });
      for (const auto& [a, b] : rim) {
        if (flip_improves(a, b)) surgery_.flip(a, b);
      }
      rim.clear();
    }
  }

  [[nodiscard]] bool flip_improves(uint32_t a, uint32_t b) {
    constexpr double flat = 0.95;
    const std::span<const Surgery::Wing> wings = surgery_.wings(a, b);
    if (wings.size() != 2 || is_protected({0, a, b}, wings)) return false;
    const uint32_t c = region_.point_of(wings[0].opposite), d = region_.point_of(wings[1].opposite);
    if (edge(c, d).length > std::min(goal_.longest, edge(a, b).length)) return false;
    const Vec3 at_c = cross(span(c, a), span(c, b)), at_d = cross(span(d, b), span(d, a));
    const double size_c = length(at_c), size_d = length(at_d);
    // The opposite angles add up to over 180 degrees when their cotangents add up to under 0.
    const double cotangents =
        dot(span(c, a), span(c, b)) * size_d + dot(span(d, a), span(d, b)) * size_c;
    return cotangents < -0.05 * size_c * size_d && dot(at_c, at_d) >= flat * size_c * size_d;
  }

  void queue_collapses(uint32_t point) {
    if (!goal_.reaches(position(point))) return;
    region_.for_each_corner(point, [&](uint32_t corner) {
      const Edge spoke = edge(point, region_.point_of(corner, 1));
      if (spoke.length < goal_.shortest && goal_.reaches(position(spoke.b))) {
        short_edges_.push({spoke.length, std::min(spoke.a, spoke.b), std::max(spoke.a, spoke.b)});
      }
    });
  }

  void collapse_short_edges(std::span<const uint32_t> points) {
    for (const uint32_t point : points) queue_collapses(point);
    for (Edge last{}; !short_edges_.empty();) {
      check_cancelled();
      const Edge shortest = short_edges_.top();
      short_edges_.pop();
      if (std::exchange(last, shortest) == shortest) continue;
      // The newer point goes if it can, so that the vertices that the user brought last longest.
      for (const auto& [from, to] : {std::pair(shortest.b, shortest.a), {shortest.a, shortest.b}}) {
        if (!collapse_keeps_shape(from, to) || !surgery_.collapse(from, to)) continue;
        queue_collapses(to);
        break;
      }
    }
  }

  [[nodiscard]] bool collapse_keeps_shape(uint32_t from, uint32_t to) {
    const std::span<const Surgery::Wing> wings = surgery_.wings(from, to);
    if (wings.empty() || region_.point(from).mask == 1 || !region_.point(from).shown) return false;
    // An edge that is next to nothing must go even where the surface is rough.
    const bool tiny = edge(from, to).length < goal_.shortest / 16;
    const double least_cosine = tiny ? 0 : 0.8;
    const bool on_border = wings.size() == 1;

    bool keeps = true;
    Vec3 border_turn(0);
    region_.for_each_corner(from, [&](uint32_t corner) {
      const uint32_t next = region_.point_of(corner, 1), previous = region_.point_of(corner, 2);
      keeps = keeps && region_.point(next).shown && region_.point(previous).shown;
      // Each inner edge cancels out of this sum, which leaves the border's two directions.
      if (on_border) border_turn += normalized(span(from, next)) - normalized(span(from, previous));
      if (!keeps || next == to || previous == to) return;
      const Vec3 to_next = span(to, next), to_previous = span(to, previous);
      const Vec3 before = normal(corner / 3), after = cross(to_next, to_previous);
      keeps = std::max(length_squared(to_next), length_squared(to_previous)) <= goal_.longest &&
              dot(before, after) >= least_cosine * length(before) * length(after) &&
              (after != Vec3(0) || before == Vec3(0));
    });
    // The two unit vectors span 2 on a straight border, and 1.98 on one that turns by 16 degrees.
    return keeps && (!on_border || length(border_turn) > 1.98);
  }

  Surgery& surgery_;
  OpenRegion& region_;
  const Goal& goal_;
  const Context& context_;
  std::priority_queue<Edge> long_edges_;
  std::priority_queue<Edge, std::vector<Edge>, std::greater<>> short_edges_;
  std::vector<uint32_t> added_;
  size_t steps_ = 0;
};

}  // namespace

void apply_detail(LiveSurface& surface, const Placement& placement, std::span<const Vec3> centers,
                  double radius, double detail, const Context& context) {
  if (!surface.surface().all_triangles()) {
    surface.restore(surface.surface().in_triangles(context), context);
  }
  const double shortest = shortest_edge_share * detail;
  const Goal goal{placement, centers, radius, detail * detail, shortest * shortest};
  const std::vector<Suspects> suspects = find_suspects(surface, goal, context);
  surface.edit_topology(context, [&](Surface& edited) {
    Surgery surgery(edited);
    Remesher(surgery, goal, context).run(suspects);
    return surgery.finish(context);
  });
}

}  // namespace moulage::sculpt
