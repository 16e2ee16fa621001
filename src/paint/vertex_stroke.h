#pragma once

#include <unordered_map>

#include "moulage/paint/medium.h"
#include "moulage/paint/tile_kernels.h"

namespace moulage::paint {

/// One stroke on a surface's COLOR_0, which it must have, and which must be of triangles. As on an
/// image, dabs gather apart from the colours and are laid over them once. The sculpting mask
/// protects from it. Colours mix in linear light, as they do across a face.
class VertexStroke final : public Medium {
 public:
  /// The eraser paints `bare_color`. The surface and the context must outlive it.
  VertexStroke(const LiveSurface& surface, const Placement& placement, const Brush& brush,
               const Vec3& bare_color, const Context& context);

  Place place_of(const SurfaceHit& hit) override;
  void add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) override;

  /// Gives the surface every dab so far.
  void apply(LiveSurface& surface);
  [[nodiscard]] bool touched_anything() const { return touched_anything_; }

 private:
  struct LeafPaint {
    std::array<Vec4f, max_leaf_size> paint{};  ///< Premultiplied
    bool is_due = false;
  };

  void dab_leaf(uint32_t leaf, const Dab& dab, const Vec3& center, const Facing& facing,
                const Vec3f& color, LeafPaint& state) const;
  [[nodiscard]] Vec3f color_at(uint32_t corner) const;
  [[nodiscard]] Vec3f color_at(const Place& place) const;

  const LiveSurface& live_;
  Surface original_;
  uint32_t attribute_;
  Placement placement_;
  Ink ink_;
  bool smudges_;
  Vec3f color_;
  const Context& context_;
  std::unordered_map<uint32_t, LeafPaint> leaves_;
  std::vector<std::optional<Vec3f>> carried_;  ///< By each strand of a smudge
  bool touched_anything_ = false;
};

}  // namespace moulage::paint
