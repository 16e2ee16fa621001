#pragma once

#include <set>

#include "moulage/mesh/live_surface.h"
#include "tests/support/support.h"

namespace moulage::test {

/// Checks every table and cache of a live surface against its faces and positions.
inline void expect_current(const LiveSurface& live) {
  const Surface& surface = live.surface();
  const CowArray<uint32_t>& corners = surface.topology().corners;
  std::vector<std::array<Vec3, max_leaf_size>> sums(surface.leaf_count());
  std::vector<std::set<uint32_t>> faces(surface.leaf_count());
  const size_t count = surface.all_triangles() ? corners.size() / 3 : surface.base().face_count();
  size_t triangles = 0;
  for (uint32_t index = 0; index < count; ++index) {
    const CornerRange face = surface.face(index);
    if (corners[face.begin] == no_index) continue;
    triangles += face.size() - 2;
    const auto at = [&](uint32_t c) { return surface.position(surface.slot_of_corner(c)); };
    Vec3 area(0);
    Box box;
    for (uint32_t c = face.begin; c < face.end; ++c) {
      if (c + 1 < face.end) area += cross(at(c) - at(face.begin), at(c + 1) - at(face.begin));
      box.add(at(c));
    }
    for (uint32_t c = face.begin; c < face.end; ++c) {
      const Slot slot = surface.slot_of_corner(c);
      sums[slot.leaf()][slot.index()] += area;
      faces[slot.leaf()].insert(index);
      Box grown = live.tree().box(slot.leaf());
      grown.add(box);
      ASSERT_EQ(grown, live.tree().box(slot.leaf())) << "face " << index;
    }
  }
  EXPECT_EQ(triangles, surface.topology().triangle_count);

  for (uint32_t index = 0; index < surface.leaf_count(); ++index) {
    const Leaf& leaf = surface.leaf(index);
    ASSERT_EQ(leaf.members().faces.size(), faces[index].size());
    ASSERT_EQ(std::set(leaf.members().faces.begin(), leaf.members().faces.end()), faces[index]);
    for (uint32_t i = 0; i < leaf.size(); ++i) {
      ASSERT_EQ(surface.slot_of_vertex(leaf.members().points[i]), Slot::at(index, i));
      const Vec3 sum = sums[index][i];
      ASSERT_NEAR(distance(live.normal(Slot::at(index, i)) * length(sum), sum), 0, 1e-12);
    }
    const Box& box = live.tree().box(index);
    bool found = box.empty();
    const auto holds = [&](const Box& node) {
      return node.distance_squared(box.min) == 0 && node.distance_squared(box.max) == 0;
    };
    live.tree().for_each(holds, [&](uint32_t item) { found = found || item == index; });
    ASSERT_TRUE(found) << "leaf " << index;
  }
}

}  // namespace moulage::test
