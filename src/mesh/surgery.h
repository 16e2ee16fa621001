#pragma once

#include <optional>
#include <vector>

#include "moulage/mesh/corner_store.h"
#include "moulage/mesh/open_region.h"

namespace moulage {

/// Splits, collapses and flips the edges of an all-triangle surface. Each keeps a manifold surface
/// manifold, keeps seams and material borders where they are, and carries every attribute. Whether
/// an edit is *wanted* is the caller's to say. Points are numbered as in region().
class Surgery {
 public:
  explicit Surgery(Surface& surface) : surface_(surface), region_(surface) {}

  [[nodiscard]] OpenRegion& region() { return region_; }

  /// A triangle on an edge, by its corners at the edge's ends and opposite.
  struct Wing {
    uint32_t at_a, at_b, opposite;
  };
  /// The triangles on an edge: none if it is gone. It lasts until the next call or edit.
  std::span<const Wing> wings(uint32_t a, uint32_t b);

  /// Adds a point at (A + B) ÷ 2 and returns it; no_index if a triangle there repeats a point.
  uint32_t split(uint32_t a, uint32_t b);
  /// Removes `from`, and joins its edges to `to`, which stays as it is. Returns whether it could.
  bool collapse(uint32_t from, uint32_t to);
  /// Replaces the edge by the other diagonal of its two triangles. Returns whether it could.
  bool flip(uint32_t a, uint32_t b);

  /// Writes the edits to the surface's leaves, for LiveSurface::edit_topology().
  std::vector<uint32_t> finish(const Context& context);

 private:
  /// A point's neighbour, and how many triangles lead to it and from it.
  struct Spoke {
    uint32_t point;
    uint32_t outgoing = 0, incoming = 0;
  };

  /// The surface is copied for writing only when something is to change.
  CornerStore& store();
  /// Returns how many edges at the point are open, or nothing if it is not a manifold point.
  std::optional<uint32_t> find_spokes(uint32_t point, std::vector<Spoke>& spokes);
  [[nodiscard]] bool keeps_topology(uint32_t from, uint32_t to);
  [[nodiscard]] bool alike(uint32_t corner, uint32_t other);
  [[nodiscard]] bool is_on_line(uint32_t point);

  Surface& surface_;
  OpenRegion region_;
  std::optional<CornerStore> store_;
  std::optional<IndexMap> line_points_;
  std::vector<Wing> wings_;
  std::vector<uint32_t> vertices_;
  std::vector<Spoke> from_spokes_, to_spokes_;
  std::vector<std::pair<uint32_t, uint32_t>> pairs_;
};

}  // namespace moulage
