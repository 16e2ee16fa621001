#include "moulage/render/gpu_surface.h"

#include <algorithm>

#include "moulage/render/placement.h"

namespace moulage::render {
namespace {

/// Leaves are converted this many at a time, which stay in the cache until they are uploaded.
constexpr size_t leaves_a_batch = 128;
constexpr uint32_t leaves_a_group = 32;

size_t width_of(std::span<const Column> columns) {
  size_t width = 1;
  for (const Column& column : columns) width += column.width;
  return width;
}

/// Calls visit(batch) on the distinct numbers of `queue` below `end`, in order, then empties it.
template <class Visit>
void drain(std::vector<uint32_t>& queue, uint32_t end, const Visit& visit) {
  std::ranges::sort(queue);
  queue.erase(std::ranges::unique(queue).begin(), queue.end());
  queue.erase(std::ranges::lower_bound(queue, end), queue.end());
  for (size_t first = 0; first < queue.size(); first += leaves_a_batch) {
    visit(std::span(queue).subspan(first, std::min(leaves_a_batch, queue.size() - first)));
  }
  queue.clear();
}

/// Whether the box is wholly beyond a side of the picture.
bool is_out_of_view(const Box& box, const Mat4& clip_from_box) {
  const Mat4 rows = transpose(clip_from_box);
  const Vec4 sides[] = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
  // A line or a rounded position may reach a little past its box.
  const Vec3 reach = 0.55 * box.size();
  return std::ranges::any_of(sides, [&](const Vec4& side) {
    return dot(side, Vec4(box.center(), 1)) + dot(abs(Vec3(side)), reach) < 0;
  });
}

template <class T>
std::vector<T> read_back(GLuint buffer) {
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  GLint64 bytes = 0;
  glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  std::vector<T> values(bytes / sizeof(T));
  if (bytes > 0) glGetBufferSubData(GL_COPY_READ_BUFFER, 0, bytes, values.data());
  return values;
}

}  // namespace

GpuSurface::GpuSurface(const LiveSurface& live, bool with_edges)
    : columns_(columns_of(live.surface())),
      corner_width_(width_of(columns_)),
      with_edges_(with_edges),
      center_(live.tree().bounds().center()),
      radius_(radius_of(live.tree().bounds())),
      corners_(corner_width_ * sizeof(uint32_t)) {
  indices_.reserve((with_edges ? 6 : 3) * live.surface().topology().triangle_count);
}

bool GpuSurface::suits(const LiveSurface& live, bool with_edges) const {
  // Floats about the old centre must still resolve the surface.
  const Box bounds = live.tree().bounds();
  return with_edges == with_edges_ && columns_of(live.surface()) == columns_ &&
         distance(bounds.center(), center_) < 8 * radius_of(bounds) &&
         std::abs(std::log2(radius_of(bounds) / radius_)) < 8;
}

Mat4 GpuSurface::mesh_from_unit() const {
  return Pose{.position = center_, .scale = Vec3(radius_)}.matrix();
}

size_t GpuSurface::update(LiveSurface& live, const Context& context) {
  note_changes(live);
  unit_bounds_ = in_unit_space(live.tree().bounds());
  const uint32_t count = live.surface().leaf_count();
  points_.reserve(size_t{count} * max_leaf_size);
  for (const std::vector<uint32_t>* leaves : {&moved_, &reshaped_}) {
    for (const uint32_t leaf : *leaves) stale_groups_.push_back(leaf / leaves_a_group);
  }
  size_t bytes = 0;
  drain(moved_, count, [&](auto leaves) { bytes += upload_points(live, leaves, context); });
  drain(reshaped_, count, [&](auto leaves) { bytes += upload_faces(live, leaves, context); });
  drain(stale_groups_, groups_.size(), [&](auto groups) {
    for (const uint32_t group : groups) renew_group(live, group);
  });
  return bytes;
}

void GpuSurface::note_changes(LiveSurface& live) {
  const Surface& surface = live.surface();
  std::vector<uint32_t> dirty = live.take_dirty();
  for (size_t leaf = leaves_.size(); leaf < surface.leaf_count(); ++leaf) dirty.push_back(leaf);
  for (size_t leaf = surface.leaf_count(); leaf < leaves_.size(); ++leaf) {
    corners_.release(leaves_[leaf].corners);
    indices_.release(leaves_[leaf].indices);
    stale_groups_.push_back(leaf / leaves_a_group);
  }
  leaves_.resize(surface.leaf_count());
  groups_.resize((leaves_.size() + leaves_a_group - 1) / leaves_a_group);

  for (const uint32_t index : dirty) {
    const Leaf& leaf = surface.leaf(index);
    LeafState& state = leaves_[index];
    moved_.push_back(index);
    const bool same_members = state.members == leaf.shared_members();
    std::array<uint8_t, max_blocks> shown{};
    for (uint32_t block = 0; block < max_blocks; ++block) shown[block] = leaf.shown_lanes(block);
    if (same_members && shown == state.shown) continue;

    state.members = leaf.shared_members();
    state.shown = shown;
    reshaped_.push_back(index);
    // Hiding a point hides faces that neighbouring leaves draw.
    if (std::exchange(state.hides, !leaf.all_shown()) || state.hides) {
      for (const Stencil::Link& link : live.stencil(index).links) reshaped_.push_back(link.leaf);
    }
  }
}

size_t GpuSurface::upload_points(const LiveSurface& live, std::span<const uint32_t> leaves,
                                 const Context& context) {
  staged_.resize(std::max(staged_.size(), leaves.size() * max_leaf_size));
  context.parallel_each(leaves.size(), LiveSurface::grain(leaves.size()), [&](size_t i) {
    pack_points(live, leaves[i], center_, 1 / radius_, &staged_[i * max_leaf_size]);
  });
  size_t bytes = 0;
  for (size_t begin = 0, end = 1; begin < leaves.size(); begin = end++) {
    while (end < leaves.size() && leaves[end] == leaves[end - 1] + 1) ++end;
    bytes += points_.write(point_row(Slot::at(leaves[begin], 0)), &staged_[begin * max_leaf_size],
                           (end - begin) * max_leaf_size);
  }
  return bytes;
}

size_t GpuSurface::upload_faces(const LiveSurface& live, std::span<const uint32_t> leaves,
                                const Context& context) {
  std::vector<LeafFaces> built(leaves.size());
  context.parallel_each(leaves.size(), 4, [&](size_t i) {
    built[i] = LeafFaces(live, leaves[i], columns_, with_edges_);
  });
  size_t bytes = 0;
  for (size_t i = 0; i < leaves.size(); ++i) {
    LeafState& state = leaves_[leaves[i]];
    LeafFaces& faces = built[i];
    const size_t corner_count = faces.corners.size() / corner_width_;
    state.parts.clear();
    corners_.fit(state.corners, corner_count);
    indices_.fit(state.indices, faces.indices.size());
    for (Part& part : faces.parts) {
      if (uses_corners(part.mode)) {
        for (uint32_t& index : std::span(faces.indices).subspan(part.first, part.count)) {
          index += state.corners.first;
        }
      }
      part.first += state.indices.first;
    }
    bytes += corners_.write(state.corners.first, faces.corners.data(), corner_count);
    bytes += indices_.write(state.indices.first, faces.indices.data(), faces.indices.size());
    state.parts = std::move(faces.parts);
  }
  return bytes;
}

void GpuSurface::renew_group(const LiveSurface& live, uint32_t index) {
  std::vector<Part>& parts = groups_[index].parts;
  parts.clear();
  Box box;
  const size_t end = std::min(leaves_.size(), size_t{index + 1} * leaves_a_group);
  for (uint32_t leaf = index * leaves_a_group; leaf < end; ++leaf) {
    box.add(live.tree().box(leaf));
    for (const Part& part : leaves_[leaf].parts) {
      if (!parts.empty() && parts.back().mode == part.mode && parts.back().slot == part.slot &&
          parts.back().first + parts.back().count == part.first) {
        parts.back().count += part.count;
      } else {
        parts.push_back(part);
      }
    }
  }
  groups_[index].unit_bounds = in_unit_space(box);
}

std::vector<const GpuSurface::Group*> GpuSurface::groups_in_view(const Mat4& clip_from_unit) const {
  std::vector<const Group*> groups;
  for (const Group& group : groups_) {
    if (!group.parts.empty() && !is_out_of_view(group.unit_bounds, clip_from_unit)) {
      groups.push_back(&group);
    }
  }
  // What is hidden then fails the depth test before it is shaded.
  const Vec3 forward = transpose(clip_from_unit)[2];
  std::ranges::stable_sort(
      groups, {}, [&](const Group* group) { return dot(forward, group->unit_bounds.center()); });
  return groups;
}

std::string GpuSurface::macros(GLenum mode) const {
  return uses_corners(mode) ? "#define LIVE\n#define LIVE_CORNERS\n" : "#define LIVE\n";
}

void GpuSurface::draw(const Part& part, const Mat4& stage_from_unit, const Mat4& clip_from_stage,
                      Program& program) const {
  std::vector<GLsizei> counts;
  std::vector<const void*> offsets;
  for (const Group* group : groups_in_view(clip_from_stage * stage_from_unit)) {
    for (const Part& each : group->parts) {
      if (each.mode != part.mode || each.slot != part.slot) continue;
      counts.push_back(GLsizei(each.count));
      offsets.push_back(gl::offset(sizeof(uint32_t) * each.first));
    }
  }
  if (counts.empty()) return;
  program.set("u_stage_from_mesh", stage_from_unit);
  const Mat3 normals = normal_matrix(Mat3(stage_from_unit));
  program.set("u_normal_matrix",
              normals / std::max({length(normals[0]), length(normals[1]), length(normals[2])}));
  bind(part.mode, program);
  glMultiDrawElements(part.mode, counts.data(), GL_UNSIGNED_INT, offsets.data(),
                      GLsizei(counts.size()));
}

/// All is set again each time, since the pools move to other buffers as they grow.
void GpuSurface::bind(GLenum mode, Program& program) const {
  if (uses_corners(mode)) {
    program.bind("u_points", point_texture_, 0, GL_TEXTURE_BUFFER);
    glBindTexture(GL_TEXTURE_BUFFER, point_texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, points_.buffer());
    glBindVertexArray(by_corner_);
    glBindBuffer(GL_ARRAY_BUFFER, corners_.buffer());
    const auto stride = GLsizei(corner_width_ * sizeof(uint32_t));
    glVertexAttribIPointer(Position, 1, GL_UNSIGNED_INT, stride, nullptr);
    size_t offset = sizeof(uint32_t);
    for (const Column& column : columns_) {
      glEnableVertexAttribArray(column.location);
      glVertexAttribPointer(column.location, column.width, GL_FLOAT, GL_FALSE, stride,
                            gl::offset(offset));
      offset += column.width * sizeof(float);
    }
    glVertexAttrib4f(VertexColor, 1, 1, 1, 1);
  } else {
    glBindVertexArray(by_point_);
    glBindBuffer(GL_ARRAY_BUFFER, points_.buffer());
    glVertexAttribIPointer(Position, 4, GL_UNSIGNED_INT, 0, nullptr);
  }
  glEnableVertexAttribArray(Position);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.buffer());
}

void GpuSurface::read(const Part& part, std::vector<Vec3f>& points,
                      std::vector<uint32_t>& triangles) const {
  const auto corners = read_back<uint32_t>(corners_.buffer());
  const auto indices = read_back<uint32_t>(indices_.buffer());
  const auto packed = read_back<PackedPoint>(points_.buffer());
  // Rows that no face uses may hold anything.
  points.assign(packed.size(), Vec3f(0));
  for (const LeafState& leaf : leaves_) {
    for (const Part& each : leaf.parts) {
      if (each.mode != part.mode || each.slot != part.slot) continue;
      for (const uint32_t index : std::span(indices).subspan(each.first, each.count)) {
        const uint32_t row = columns_.empty() ? index : corners[index * corner_width_];
        points[row] = {packed[row].x, packed[row].y, packed[row].z};
        triangles.push_back(row);
      }
    }
  }
}

}  // namespace moulage::render
