#include "moulage/cloth/solver/collisions.h"

namespace moulage::cloth {
namespace {

using Corners = std::array<Vec3, 3>;

/// Whether an edge of the first passes through the inside of the second.
bool pierces(const Corners& first, const Corners& second) {
  const auto& [a, b, c] = second;
  const Vec3 normal = cross(b - a, c - a);
  // Triangles in one plane stand out of it by rounding alone.
  const double noise = 1e-18 * length_squared(normal);
  for (size_t k = 0; k < 3; ++k) {
    const Vec3 p = first[k], q = first[(k + 1) % 3], along = q - p;
    if (dot(normal, p - a) * dot(normal, q - a) >= -noise) continue;
    const double u = dot(along, cross(a - p, b - p)), v = dot(along, cross(b - p, c - p)),
                 w = dot(along, cross(c - p, a - p));
    if (std::min({u, v, w}) > 0 || std::max({u, v, w}) < 0) return true;
  }
  return false;
}

}  // namespace

size_t Collisions::crossings(const Motion& motion, Crew& crew) {
  need_trees(crew);
  for (size_t i = 0; i < weave_.points(); ++i) {
    sweep_.start[i].xyz = sweep_.end[i].xyz = motion.base[i].xyz + motion.shift[i].xyz;
  }
  // Meetings that are kept rely on the tree's boxes, and counting must change no later frame.
  SweepTree copy = meetings_fit_ ? cloth_trees_[2] : SweepTree();
  SweepTree& tree = meetings_fit_ ? copy : cloth_trees_[2];
  crew.run(tree.tasks(), [&](size_t task) { fit_leaves(tree, task, sweep_, {0, 1e-3F}); });
  fit_branches(tree);
  const auto corners = [&](uint32_t place) {
    const auto& at = tree.leaves[place / batch_size].at;
    const size_t lane = place % batch_size;
    return Corners{motion.position(at[0][lane]), motion.position(at[1][lane]),
                   motion.position(at[2][lane])};
  };
  std::atomic<size_t> count{0};
  crew.run(tree.tasks(), [&](size_t task) {
    find_pairs(tree, task, tree, [&](auto firsts, auto seconds) {
      for (size_t i = 0; i < firsts.size(); ++i) {
        const Corners a = corners(firsts[i]), b = corners(seconds[i]);
        if (pierces(a, b) || pierces(b, a)) ++count;
      }
    });
  });
  return count;
}

}  // namespace moulage::cloth
