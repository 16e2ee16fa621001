#pragma once

#include <span>

#include "moulage/core/camera.h"
#include "moulage/core/placement.h"
#include "moulage/mesh/live_surface.h"

/// Tools for a whole surface's mask, and for hiding parts of it. Hidden points keep their masks.
namespace moulage::sculpt {

void fill_mask(LiveSurface& surface, double value, const Context& context);
void invert_mask(LiveSurface& surface, const Context& context);

enum class MaskFilter {
  Blur,    ///< Halfway to the mean of its neighbours
  Grow,    ///< The largest of itself and its neighbours
  Shrink,  ///< The smallest
};

/// Each step reaches one edge further.
void filter_mask(LiveSurface& surface, MaskFilter filter, int steps, const Context& context);

/// A closed outline drawn over a camera's picture. It goes right through the object.
struct Lasso {
  std::span<const Vec2> outline;  ///< Pixels from the top left
  Camera camera;
  Vec2 size{1};
  bool front_faces_only = false;
};

/// Sets the mask of the points inside the lasso.
void lasso_mask(LiveSurface& surface, const Placement& placement, const Lasso& lasso, double value,
                const Context& context);

/// Hides the points whose mask is at least a half, or else all the others. Brushes and rays pass
/// over hidden points, and over the faces that have one.
void hide(LiveSurface& surface, bool masked, const Context& context);
void reveal(LiveSurface& surface, const Context& context);

}  // namespace moulage::sculpt
