#include "moulage/mesh/open_region.h"

#include <numeric>

#include "moulage/mesh/partition.h"

namespace moulage {

uint32_t OpenRegion::point_at(Slot slot) {
  if (leaves_.empty() || leaves_[latest_leaf_].index != slot.leaf()) {
    latest_leaf_ = open_leaf_of_.find_or_add(slot.leaf(), leaves_.size());
    if (latest_leaf_ == leaves_.size()) {
      const Leaf& leaf = surface_.leaf(slot.leaf());
      leaves_.push_back({slot.leaf(), point_count(), leaf.size()});
      for (uint32_t i = 0; i < leaf.size(); ++i) {
        points_.push_back({get(leaf.positions(), i), leaf.mask(i), leaf.members().points[i],
                           no_index, latest_leaf_, leaf.shown(i)});
      }
    }
  }
  return leaves_[latest_leaf_].first_point + slot.index();
}

void OpenRegion::read_triangles(uint32_t open_leaf) {
  // A face that touches a leaf read earlier is here already. Any other is still as the surface had
  // it, because changing a face reads the leaves of all its points first.
  for (const uint32_t face : surface_.leaf(leaves_[open_leaf].index).members().faces) {
    if (read_faces_.contains(face)) continue;
    std::array<uint32_t, 3> points{};
    bool shared = false;
    for (uint32_t k = 0; k < 3; ++k) {
      points[k] = point_at(surface_.slot_of_corner(3 * face + k));
      shared = shared || points_[points[k]].home != open_leaf;
    }
    if (shared) read_faces_.find_or_add(face, 0);
    add_triangle(face, points);
  }
  leaves_[open_leaf].is_read = true;
}

void OpenRegion::prepare_to_change(uint32_t triangle) {
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t home = points_[triangles_[triangle].points[k]].home;
    read(home);
    leaves_[home].changed = true;
  }
}

uint32_t OpenRegion::add_point(Point point) {
  point.first_corner = no_index;
  leaves_[point.home].added.push_back(point_count());
  points_.push_back(point);
  return point_count() - 1;
}

uint32_t OpenRegion::add_triangle(uint32_t face, const std::array<uint32_t, 3>& points) {
  const uint32_t triangle = triangle_count();
  triangles_.push_back({points, {}, face});
  for (uint32_t k = 0; k < 3; ++k) link(3 * triangle + k);
  return triangle;
}

void OpenRegion::remove_triangle(uint32_t triangle) {
  for (uint32_t k = 0; k < 3; ++k) unlink(3 * triangle + k);
  triangles_[triangle].face = no_index;
}

void OpenRegion::move_corner(uint32_t corner, uint32_t point) {
  unlink(corner);
  triangles_[corner / 3].points[corner % 3] = point;
  link(corner);
}

void OpenRegion::link(uint32_t corner) {
  uint32_t& first = points_[point_of(corner)].first_corner;
  triangles_[corner / 3].next_corner[corner % 3] = first;
  first = corner;
}

void OpenRegion::unlink(uint32_t corner) {
  const auto after = [&](uint32_t c) { return &triangles_[c / 3].next_corner[c % 3]; };
  uint32_t* link = &points_[point_of(corner)].first_corner;
  while (*link != corner) link = after(*link);
  *link = *after(corner);
}

std::vector<std::vector<uint32_t>> OpenRegion::regroup(const OpenLeaf& leaf,
                                                       const Context& context) const {
  std::vector<uint32_t> points(leaf.size);
  std::iota(points.begin(), points.end(), leaf.first_point);
  points.insert(points.end(), leaf.added.begin(), leaf.added.end());
  std::erase_if(points, [&](uint32_t point) { return points_[point].id == no_index; });
  // A few new points may simply go last. Many would make blocks that are not compact.
  if (points.size() <= max_leaf_size && leaf.added.size() < 2 * block_size) return {points};

  std::vector<Vec3> positions;
  positions.reserve(points.size());
  for (const uint32_t point : points) positions.push_back(points_[point].position);
  std::vector<uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<uint32_t>> groups;
  uint32_t at = 0;
  for (const uint32_t end : partition_into_leaves(order, positions, context)) {
    std::vector<uint32_t>& group = groups.emplace_back();
    for (group.reserve(end - at); at < end; ++at) group.push_back(points[order[at]]);
  }
  if (groups.empty()) groups.emplace_back();
  return groups;
}

Leaf OpenRegion::make_leaf(std::span<const uint32_t> points,
                           std::span<const uint32_t> leaf_of_point) const {
  Leaf::Members members;
  members.points.reserve(points.size());
  members.faces.reserve(points.size() * 9 / 4 + 32);
  for (const uint32_t point : points) {
    members.points.push_back(points_[point].id);
    for (uint32_t corner = points_[point].first_corner; corner != no_index;) {
      // A face is listed by the first of its corners that lies in this leaf.
      const Triangle& triangle = triangles_[corner / 3];
      const uint32_t k = corner % 3, leaf = leaf_of_point[point];
      const bool is_first = (k < 1 || leaf_of_point[triangle.points[0]] != leaf) &&
                            (k < 2 || leaf_of_point[triangle.points[1]] != leaf);
      if (is_first) members.faces.push_back(triangle.face);
      corner = triangle.next_corner[k];
    }
  }
  Leaf leaf(std::move(members));
  Vec3Block* positions = leaf.edit_positions();
  for (uint32_t i = 0; i < points.size(); ++i) {
    const Point& point = points_[points[i]];
    put(positions, i, point.position);
    if (point.mask != 0) put(leaf.edit_masks(), i, point.mask);
    if (!point.shown) leaf.set_shown(i, false);
  }
  return leaf;
}

std::vector<uint32_t> OpenRegion::write_back(Surface& surface, const Context& context) {
  std::vector<std::vector<std::vector<uint32_t>>> groups(leaves_.size());
  context.parallel_each(leaves_.size(), 8, [&](size_t i) {
    if (leaves_[i].changed) groups[i] = regroup(leaves_[i], context);
  });

  std::vector<uint32_t> renewed, leaf_of_point(points_.size(), no_index);
  std::vector<std::pair<std::span<const uint32_t>, Leaf*>> jobs;
  CowArray<uint32_t>& slots = surface.edit_topology().slot_of_point;
  for (size_t i = 0; i < leaves_.size(); ++i) {
    for (const std::vector<uint32_t>& group : groups[i]) {
      const uint32_t index = &group == groups[i].data() ? leaves_[i].index : surface.leaf_count();
      surface.edit_leaves().grow(index + 1);
      renewed.push_back(index);
      jobs.emplace_back(group, &surface.edit_leaves().edit(index));
      for (uint32_t k = 0; k < group.size(); ++k) {
        leaf_of_point[group[k]] = index;
        const uint32_t id = points_[group[k]].id, slot = Slot::at(index, k).bits;
        if (slots[id] != slot) slots.set(id, slot);
      }
    }
  }
  context.parallel_each(
      jobs.size(), 4, [&](size_t i) { *jobs[i].second = make_leaf(jobs[i].first, leaf_of_point); });

  // An unchanged leaf's halo is wrong if it names a point whose slot is now another.
  std::vector<uint8_t> displaced(points_.size()), stale(leaves_.size());
  for (const OpenLeaf& leaf : leaves_) {
    for (uint32_t i = 0; leaf.changed && i < leaf.size; ++i) {
      const uint32_t id = points_[leaf.first_point + i].id;
      displaced[leaf.first_point + i] = id != no_index && slots[id] != Slot::at(leaf.index, i).bits;
    }
  }
  for (const Triangle& triangle : triangles_) {
    const auto [a, b, c] = triangle.points;
    if (!(displaced[a] | displaced[b] | displaced[c])) continue;
    for (const uint32_t point : triangle.points) stale[points_[point].home] = 1;
  }
  for (size_t i = 0; i < leaves_.size(); ++i) {
    if (!stale[i] || leaves_[i].changed) continue;
    surface.edit_leaves().edit(leaves_[i].index).renew_members();
    renewed.push_back(leaves_[i].index);
  }
  return renewed;
}

}  // namespace moulage
