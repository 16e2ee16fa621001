#pragma once

#include <memory>

#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

enum class Transform { Move, Rotate, Scale };

/// The inverse of Pose::matrix(). Shear is lost.
[[nodiscard]] Pose pose_of(const Mat4& matrix);

/// The handles about an object's origin. It moves and turns along the world's axes, and scales
/// along its own.
class Gizmo {
 public:
  /// The handle that belongs to no axis: it moves across the picture, turns about the line of
  /// sight, or scales evenly. The others are 0, 1 and 2.
  static constexpr int free_handle = 3;

  Gizmo(const Scene& scene, ObjectId object, Transform transform, const Navigator& view);

  [[nodiscard]] std::optional<int> handle_at(Vec2 pixel) const;
  /// A handle's line in the picture; empty if it points at the viewer or is behind the camera.
  [[nodiscard]] std::vector<Vec2> outline(int handle) const;
  void draw(std::optional<int> lit, Overlay& overlay) const;

  /// Ctrl reverses `snaps`. Steps are a tenth of a metre, 15 degrees and a tenth of the size.
  [[nodiscard]] std::unique_ptr<Gesture> drag(Document& document, int handle, Vec2 press,
                                              bool snaps) const;

 private:
  class Drag;

  [[nodiscard]] Vec3 direction(int handle) const;

  ObjectId object_;
  Transform transform_;
  Navigator view_;
  Mat4 parent_from_object_;
  Mat4 world_from_parent_{1};
  Vec3 origin_;
  double reach_;  ///< The length of a handle in the world
};

}  // namespace moulage::tools
