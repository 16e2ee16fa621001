#include "surface_mirror.h"

#include <algorithm>

namespace moulage::js {

void SurfaceMirror::update(LiveSurface& live, bool whole) {
  const Surface& surface = live.surface();
  whole = reserve(surface) || whole;
  for (; leaves_.size() > surface.leaf_count(); leaves_.pop_back()) {
    copy_faces(surface, leaves_.back());
  }
  leaves_.resize(surface.leaf_count());
  points_.start(mask_.size());
  const std::vector<uint32_t> dirty = live.take_dirty();
  const auto copy = [&](uint32_t index, BlockSet blocks) {
    if (leaves_[index].members != surface.leaf(index).shared_members()) reshape(surface, index);
    copy_points(live, index, blocks);
  };
  if (whole) {
    copy_twins(live);
    for (uint32_t index = 0; index < leaves_.size(); ++index) copy(index, ~BlockSet{0});
  } else {
    for (const uint32_t index : dirty) copy(index, live.dirty_blocks(index));
  }

  faces_.give();
  mask_.give();
  for (Mirror<float>& attribute : attributes_) attribute.give();
  points_.give();
}

bool SurfaceMirror::reserve(const Surface& surface) {
  // What has grown once will grow again.
  const auto room = [](size_t had, size_t count) {
    return count <= had ? had : had == 0 ? count : count + count / 2;
  };
  const size_t faces = faces_.size();
  faces_.reserve(room(faces, surface.topology().corners.size() / 3));
  const size_t vertices = room(mask_.size(), surface.topology().point_of_vertex.size());
  if (vertices == mask_.size()) return faces_.size() > faces;
  attribute_of_ = {surface.find_attribute(attribute::uv), surface.find_attribute(attribute::color)};
  for (size_t i = 0; i < attributes_.size(); ++i) {
    if (attribute_of_[i] == no_index) continue;
    attributes_[i].reserve(vertices * surface.base().attributes[attribute_of_[i]].width);
  }
  mask_.reserve(vertices);
  return true;
}

/// For the sake of those that no face uses.
void SurfaceMirror::copy_twins(const LiveSurface& live) {
  const Surface& surface = live.surface();
  const CowArray<uint32_t>& points = surface.topology().point_of_vertex;
  all_twins_.clear();
  for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
    const uint32_t point = points[vertex];
    if (point != vertex && point != no_index && points[point] == point)
      all_twins_.push_back(vertex);
  }
  for (const uint32_t& vertex : all_twins_) {
    const Slot slot = surface.slot_of_vertex(vertex);
    points_.add({&vertex, 1}, slot.index(), surface.leaf(slot.leaf()).positions(),
                live.normals(slot.leaf()));
    copy_attributes(surface, vertex);
  }
}

/// Those that the leaf had, as they are now.
void SurfaceMirror::copy_faces(const Surface& surface, const LeafState& leaf) {
  if (!leaf.members) return;
  const CowArray<uint32_t>& corners = surface.topology().corners;
  for (const uint32_t face : leaf.members->faces) {
    const uint32_t c = 3 * face;
    const bool exists = c < corners.size() && corners[c] != no_index;
    faces_.set(face,
               exists ? glm::uvec3(corners[c], corners[c + 1], corners[c + 2]) : glm::uvec3(0));
  }
}

void SurfaceMirror::reshape(const Surface& surface, uint32_t index) {
  const Surface::Topology& topology = surface.topology();
  LeafState now{.members = surface.leaf(index).shared_members(), .masked = true};
  for (const uint32_t point : now.members->points) copy_attributes(surface, point);
  for (const uint32_t face : now.members->faces) {
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; ++corner) {
      const uint32_t vertex = topology.corners[corner];
      if (topology.point_of_vertex[vertex] == vertex) continue;
      const Slot slot = surface.slot_of_vertex(vertex);
      if (slot.leaf() != index) continue;
      now.twins.push_back({vertex, slot.index()});
      copy_attributes(surface, vertex);
    }
  }
  std::ranges::sort(now.twins, {}, &Twin::vertex);
  now.twins.erase(std::ranges::unique(now.twins, {}, &Twin::vertex).begin(), now.twins.end());
  copy_faces(surface, leaves_[index]);
  copy_faces(surface, now);
  leaves_[index] = std::move(now);
}

void SurfaceMirror::copy_attributes(const Surface& surface, uint32_t vertex) {
  for (size_t i = 0; i < attributes_.size(); ++i) {
    if (attribute_of_[i] == no_index) continue;
    const uint32_t width = surface.base().attributes[attribute_of_[i]].width;
    for (uint32_t k = vertex * width; k < (vertex + 1) * width; ++k) {
      attributes_[i].set(k, surface.topology().attributes[attribute_of_[i]][k]);
    }
  }
}

void SurfaceMirror::copy_points(const LiveSurface& live, uint32_t index, BlockSet blocks) {
  const Leaf& leaf = live.surface().leaf(index);
  LeafState& state = leaves_[index];
  const Vec3Block *positions = leaf.positions(), *normals = live.normals(index);
  const std::span<const uint32_t> points = leaf.members().points;
  for_each_block(blocks & leaf.all_blocks(), [&](uint32_t block) {
    const uint32_t first = block * block_size;
    points_.add(points.subspan(first, std::min(block_size, leaf.size() - first)), first, positions,
                normals);
  });
  for (const Twin& twin : state.twins) {
    if ((blocks >> twin.index / block_size & 1) == 0) continue;
    points_.add({&twin.vertex, 1}, twin.index, positions, normals);
  }
  if (!std::exchange(state.masked, leaf.masks() != nullptr) && !state.masked) return;
  for (uint32_t i = 0; i < points.size(); ++i) mask_.set(points[i], leaf.mask(i));
  for (const Twin& twin : state.twins) mask_.set(twin.vertex, leaf.mask(twin.index));
}

}  // namespace moulage::js
