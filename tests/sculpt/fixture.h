#pragma once

#include "moulage/mesh/base_meshes.h"
#include "moulage/sculpt/sculptor.h"
#include "tests/support/live_checks.h"
#include "tests/support/meshes.h"
#include "tests/support/shape.h"

namespace moulage::sculpt {

/// A mesh on the bench.
struct Clay {
  explicit Clay(const Mesh& mesh, const Mat4& world_from_object = Mat4(1),
                const Context& given = Context({.threads = 2}))
      : context(given), placement(world_from_object), live(Surface(mesh, context), context) {}

  [[nodiscard]] Sculptor with(BrushSettings settings) {
    return {live, placement, std::move(settings)};
  }
  [[nodiscard]] Mesh mesh() const { return live.surface().to_mesh(context); }

  /// Applies one dab, for which `travel` is also how far grab pulls.
  Clay& dab(const BrushSettings& settings, const Dab& dab) {
    Sculptor sculptor = with(settings);
    sculptor.dab(dab, context);
    sculptor.drag(dab.travel, context);
    return *this;
  }

  Context context;
  Placement placement;
  LiveSurface live;
};

inline std::vector<Brush> all_brushes() {
  std::vector<Brush> brushes(brush_names.size());
  for (size_t i = 0; i < brushes.size(); ++i) brushes[i] = static_cast<Brush>(i);
  return brushes;
}

inline std::string_view name_of(Brush brush) { return brush_names[static_cast<size_t>(brush)]; }

}  // namespace moulage::sculpt
