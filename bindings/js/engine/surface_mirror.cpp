#include "surface_mirror.h"

#include <algorithm>

#include "moulage/mesh/blocks-inl.h"

namespace moulage::js {
namespace {

/// Rounds the first `count` points of a block to floats, each into its vertex's row.
HWY_INLINE void scatter(const Vec3Block& block, const uint32_t* vertices, uint32_t count,
                        Vec3f* rows) {
  using namespace HWY_NAMESPACE;
  static_assert(lanes == 2);
  constexpr hn::Rebind<float, Tag> two;
  for (uint32_t lane = 0; lane + 1 < count; lane += 2) {
    const Real3 p = load(block, lane);
    Vec3f &first = rows[vertices[lane]], &second = rows[vertices[lane + 1]];
    hn::StoreU(hn::DemoteTo(two, hn::InterleaveLower(Tag(), p.x, p.y)), two, &first.x);
    hn::StoreU(hn::DemoteTo(two, hn::InterleaveUpper(Tag(), p.x, p.y)), two, &second.x);
    const auto z = hn::DemoteTo(two, p.z);
    first.z = hn::GetLane(z);
    second.z = hn::ExtractLane(z, 1);
  }
  if (count % 2 != 0) rows[vertices[count - 1]] = get(&block, count - 1);
}

}  // namespace

void SurfaceMirror::update(LiveSurface& live) {
  const Surface& surface = live.surface();
  reserve(surface);
  if (leaves_.empty()) copy_twins(live);
  for (; leaves_.size() > surface.leaf_count(); leaves_.pop_back()) {
    copy_faces(surface, leaves_.back());
  }
  leaves_.resize(surface.leaf_count());
  const std::vector<uint32_t> dirty = live.take_dirty();
  const auto copy = [&](uint32_t index, BlockSet blocks) {
    if (leaves_[index].members != surface.leaf(index).shared_members()) reshape(surface, index);
    copy_points(live, index, blocks);
  };
  // After an update that ran out of memory, any leaf may have been missed.
  if (std::exchange(unfinished_, true)) {
    for (uint32_t index = 0; index < leaves_.size(); ++index) copy(index, ~BlockSet{0});
  }
  for (const uint32_t index : dirty) copy(index, live.dirty_blocks(index));
  unfinished_ = false;

  positions_.give();
  normals_.give();
  faces_.give();
  mask_.give();
  for (Mirror<float>& attribute : attributes_) attribute.give();
}

void SurfaceMirror::reserve(const Surface& surface) {
  // What has grown once will grow again.
  const auto room = [](size_t had, size_t count) {
    return count <= had ? had : had == 0 ? count : count + count / 2;
  };
  faces_.reserve(room(faces_.size(), surface.topology().corners.size() / 3));
  const size_t vertices = room(mask_.size(), surface.topology().point_of_vertex.size());
  if (vertices == mask_.size()) return;
  attribute_of_ = {surface.find_attribute(attribute::uv), surface.find_attribute(attribute::color)};
  for (size_t i = 0; i < attributes_.size(); ++i) {
    if (attribute_of_[i] == no_index) continue;
    attributes_[i].reserve(vertices * surface.base().attributes[attribute_of_[i]].width);
  }
  positions_.reserve(vertices);
  normals_.reserve(vertices);
  mask_.reserve(vertices);
}

/// Once, for the sake of those that no face uses.
void SurfaceMirror::copy_twins(const LiveSurface& live) {
  const Surface& surface = live.surface();
  const CowArray<uint32_t>& points = surface.topology().point_of_vertex;
  for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
    const uint32_t point = points[vertex];
    if (point == vertex || point == no_index || points[point] != point) continue;
    positions_.set(vertex, surface.position(surface.slot_of_vertex(vertex)));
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
  uint32_t last_run = no_index;
  for_each_block(blocks & leaf.all_blocks(), [&](uint32_t block) {
    const uint32_t* vertices = &points[block * block_size];
    const uint32_t count = std::min(block_size, leaf.size() - block * block_size);
    scatter(positions[block], vertices, count, positions_.rows());
    scatter(normals[block], vertices, count, normals_.rows());
    for (const uint32_t vertex : std::span(vertices, count)) {
      if (std::exchange(last_run, vertex / Mirror<Vec3f>::run) == vertex / Mirror<Vec3f>::run)
        continue;
      positions_.mark(vertex);
      normals_.mark(vertex);
    }
  });
  for (const Twin& twin : state.twins) {
    positions_.set(twin.vertex, get(positions, twin.index));
    normals_.set(twin.vertex, get(normals, twin.index));
  }
  if (!std::exchange(state.masked, leaf.masks() != nullptr) && !state.masked) return;
  for (uint32_t i = 0; i < points.size(); ++i) mask_.set(points[i], leaf.mask(i));
  for (const Twin& twin : state.twins) mask_.set(twin.vertex, leaf.mask(twin.index));
}

}  // namespace moulage::js
