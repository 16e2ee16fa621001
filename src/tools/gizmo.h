#pragma once

#include <functional>
#include <memory>

#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

enum class Transform { Move, Rotate, Scale };

/// The inverse of Pose::matrix(). Shear is lost.
[[nodiscard]] Pose pose_of(const Mat4& matrix);

/// Rounded to a millionth, which keeps "0.30000000000000004" out of recipes.
[[nodiscard]] inline Vec3 tidy(const Vec3& value) { return round(value * 1e6) / 1e6; }

/// The handles about something's origin. It moves and turns along the world's axes, and scales
/// along its own.
class Gizmo {
 public:
  /// The handle that belongs to no axis: it moves across the picture, turns about the line of
  /// sight, or scales evenly. The others are 0, 1 and 2.
  static constexpr int free_handle = 3;

  /// What a drag changes.
  struct Subject {
    /// In its parent. Only the part that the gizmo's Transform stands for has changed.
    std::function<void(const Pose&)> preview;
    std::function<void()> commit, cancel;
  };

  Gizmo(const Mat4& parent_from_object, const Mat4& world_from_parent, Transform transform,
        const Navigator& view);

  [[nodiscard]] std::optional<int> handle_at(Vec2 pixel) const;
  /// A handle's line in the picture; empty if it points at the viewer or is behind the camera.
  [[nodiscard]] std::vector<Vec2> outline(int handle) const;
  void draw(std::optional<int> lit, Overlay& overlay) const;

  /// Ctrl reverses `snaps`. Steps are a tenth of a metre, 15 degrees and a tenth of the size.
  [[nodiscard]] std::unique_ptr<Gesture> drag(Subject subject, int handle, Vec2 press,
                                              bool snaps) const;

 private:
  class Drag;

  [[nodiscard]] Vec3 direction(int handle) const;

  Transform transform_;
  Navigator view_;
  Mat4 parent_from_object_;
  Mat4 world_from_parent_;
  Vec3 origin_;
  double reach_;  ///< The length of a handle in the world
};

}  // namespace moulage::tools
