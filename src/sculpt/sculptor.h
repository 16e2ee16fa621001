#pragma once

#include <optional>
#include <vector>

#include "moulage/sculpt/footprint.h"

namespace moulage::sculpt {

/// Applies one stroke's dabs to a surface, all in 64 bits. A dab's cost follows the points under
/// it, and its result is the same at any thread count and SIMD width.
class Sculptor {
 public:
  /// The surface must outlive the sculptor.
  Sculptor(LiveSurface& surface, const Placement& placement, BrushSettings settings);

  /// Applies a dab and its symmetric copies, which all read the same old positions. With `grab`, it
  /// only takes hold of the points under it, for drag().
  void dab(const Dab& dab, const Context& context);

  /// Puts the points that `grab` holds at `delta` from where they were, each by its weight.
  void drag(const Vec3& delta, const Context& context);

  [[nodiscard]] const LiveSurface& surface() const { return surface_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] Brush brush() const { return settings_.brush; }
  /// Whether any point has been under a dab.
  [[nodiscard]] bool touched_anything() const { return touched_; }

 private:
  void weigh_points(const Context& context);
  void find_area_planes();
  void shape_tips(const Context& context);
  void find_smoothing(const Context& context);
  void move(const Vec3& delta, const Context& context);
  template <class Body>
  void for_each_patch(const Context& context, const Body& body);

  LiveSurface& surface_;
  Placement placement_;
  BrushSettings settings_;
  std::vector<Mat3> symmetries_;  ///< In the object's space
  std::vector<DabCopy> copies_;
  Footprint footprint_;
  Dab dab_;
  bool touched_ = false;
  std::optional<Surface> grabbed_;  ///< As it was when `grab` took hold
};

}  // namespace moulage::sculpt
