#pragma once

#include <array>
#include <string>

#include "moulage/render/leaf_buffers.h"
#include "moulage/render/program.h"
#include "moulage/render/range_pool.h"

namespace moulage::render {

/// A LiveSurface as the GPU holds it, kept current a leaf at a time.
///
/// Each point is stored once, at a row that follows from its slot, so a dab rewrites only the
/// leaves that it dirtied. Faces have a range for each leaf, which is rewritten when the leaf's
/// topology or hiding changes. Where there are UVs or colours, faces index corners, and the vertex
/// shader fetches each corner's point.
class GpuSurface {
 public:
  /// It is empty until update().
  GpuSurface(const LiveSurface& live, bool with_edges);

  /// Whether it can follow that surface, or a new one must be made.
  [[nodiscard]] bool suits(const LiveSurface& live, bool with_edges) const;
  /// Uploads what take_dirty() names, and returns how many bytes that was.
  size_t update(LiveSurface& live, const Context& context);

  /// Those that a program needs to draw triangles, or edges.
  [[nodiscard]] std::string macros(GLenum mode) const;
  /// Draws the triangles of a material, or the edges: those in view, from front to back.
  void draw(const Part& part, const Mat4& stage_from_unit, const Mat4& clip_from_stage,
            Program& program) const;
  /// Reads the triangles of a material back, as indices of `points`.
  void read(const Part& part, std::vector<Vec3f>& points, std::vector<uint32_t>& triangles) const;

  /// Positions are floats in about the unit sphere, as a GpuMesh's are.
  [[nodiscard]] Mat4 mesh_from_unit() const;
  [[nodiscard]] const Box& unit_bounds() const { return unit_bounds_; }

 private:
  struct LeafState {
    std::shared_ptr<const Leaf::Members> members;
    std::array<uint8_t, max_blocks> shown{};
    bool hides = false;
    RangePool::Range corners, indices;
    std::vector<Part> parts;
  };
  /// Neighbouring leaves, which are culled and ordered together.
  struct Group {
    Box unit_bounds;
    std::vector<Part> parts;  ///< The leaves', joined where they lie end to end
  };

  [[nodiscard]] Box in_unit_space(const Box& box) const {
    return {(box.min - center_) / radius_, (box.max - center_) / radius_};
  }
  void note_changes(LiveSurface& live);
  size_t upload_points(const LiveSurface& live, std::span<const uint32_t> leaves,
                       const Context& context);
  size_t upload_faces(const LiveSurface& live, std::span<const uint32_t> leaves,
                      const Context& context);
  void renew_group(const LiveSurface& live, uint32_t index);
  [[nodiscard]] std::vector<const Group*> groups_in_view(const Mat4& clip_from_unit) const;
  void bind(GLenum mode, Program& program) const;
  [[nodiscard]] bool uses_corners(GLenum mode) const {
    return mode == GL_TRIANGLES && !columns_.empty();
  }

  std::vector<Column> columns_;
  size_t corner_width_;
  bool with_edges_;
  Vec3 center_;
  double radius_;
  Box unit_bounds_;

  std::vector<LeafState> leaves_;
  std::vector<Group> groups_;
  /// What is still to upload. An update that is cancelled leaves them for the next.
  std::vector<uint32_t> moved_, reshaped_, stale_groups_;
  std::vector<PackedPoint> staged_;

  RangePool points_{sizeof(PackedPoint)};
  RangePool corners_;
  RangePool indices_{sizeof(uint32_t)};
  gl::Texture point_texture_;
  gl::VertexArray by_point_, by_corner_;
};

}  // namespace moulage::render
