#pragma once

#include <array>

#include "mirror.h"
#include "moulage/mesh/live_surface.h"
#include "point_list.h"

namespace moulage::js {

/// A LiveSurface of triangles as flat arrays, kept current a leaf at a time. Vertices and faces
/// keep their numbers, and a face that was removed is (0, 0, 0).
class SurfaceMirror {
 public:
  /// Takes the dirty leaves. Gives indices, mask, UVs and colours, and then the points that
  /// changed: all of them if `whole`, or if the arrays have grown.
  void update(LiveSurface& live, bool whole);

 private:
  /// A vertex that shares the point of an earlier one, along a seam.
  struct Twin {
    uint32_t vertex;
    uint32_t index;  ///< Of that point in the leaf
  };
  struct LeafState {
    std::shared_ptr<const Leaf::Members> members;
    std::vector<Twin> twins;
    bool masked = false;
  };

  /// Returns whether any array grew.
  bool reserve(const Surface& surface);
  void copy_twins(const LiveSurface& live);
  void copy_faces(const Surface& surface, const LeafState& leaf);
  void reshape(const Surface& surface, uint32_t index);
  void copy_attributes(const Surface& surface, uint32_t vertex);
  void copy_points(const LiveSurface& live, uint32_t index, BlockSet blocks);

  std::vector<LeafState> leaves_;
  std::vector<uint32_t> all_twins_;
  PointList points_;
  Mirror<glm::uvec3> faces_;
  Mirror<float> mask_;
  std::array<uint32_t, 2> attribute_of_{};  ///< The UVs and the colours, or no_index
  std::array<Mirror<float>, 2> attributes_;
};

}  // namespace moulage::js
