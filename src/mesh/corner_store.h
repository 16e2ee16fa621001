#pragma once

#include <vector>

#include "moulage/mesh/surface.h"
#include "moulage/mesh/transfer.h"

namespace moulage {

/// Writes a surface's triangles, vertices and attributes, reusing the numbers of removed ones. It
/// knows nothing of adjacency or leaves: that is Surgery's part.
class CornerStore {
 public:
  explicit CornerStore(Surface& surface);

  [[nodiscard]] uint32_t vertex(uint32_t corner) const { return topology_.corners[corner]; }

  /// A new face with the same corners and material.
  uint32_t copy_face(uint32_t face);
  void remove_face(uint32_t face);

  /// A new vertex with the mean of two others' attributes. It belongs to `point`, or for no_index
  /// to a new point, which takes its number.
  uint32_t add_vertex(uint32_t a, uint32_t b, uint32_t point);
  /// Does nothing if it is already removed.
  void remove_vertex(uint32_t vertex);

  void copy_corner(uint32_t to, uint32_t from);
  /// Gives a corner that vertex, and the mean of two corners' own attributes.
  void set_between(uint32_t corner, uint32_t vertex, uint32_t a, uint32_t b);

  [[nodiscard]] bool vertices_alike(uint32_t a, uint32_t b) const;
  /// Whether two corners at one point have the same attributes and material: no seam parts them.
  [[nodiscard]] bool corners_alike(uint32_t a, uint32_t b) const;

 private:
  [[nodiscard]] bool rows_equal(const RowLayout& layout, uint32_t a, uint32_t b) const;
  void read(const RowLayout& layout, uint32_t index, float* row) const;
  /// An index one past the end appends.
  void write(const RowLayout& layout, uint32_t index, const float* row);
  void write_mean(const RowLayout& layout, uint32_t index, uint32_t a, uint32_t b);

  Surface::Topology& topology_;
  RowLayout vertex_rows_;
  RowLayout corner_rows_;
  std::vector<float> scratch_;
};

}  // namespace moulage
