#pragma once

#include <deque>

#include "moulage/scene/scene.h"

namespace moulage {

/// Undo and redo, as earlier and later copies of the scene. They share all that did not change, so
/// a step costs only the mesh leaves and image tiles that it touched, and restores the exact bits.
class History {
 public:
  static constexpr size_t default_budget = size_t{2} << 30;

  /// The oldest steps are dropped to stay within `budget` bytes. The latest is kept whatever its
  /// size, unless the budget is zero.
  explicit History(size_t budget = default_budget) : budget_(budget) {}

  /// Notes that a step took the scene from `before` to `after`, and forgets what could be redone.
  void record(Scene before, const Scene& after);

  /// Each replaces `scene`, or throws an Error and changes nothing if there are too few steps.
  void undo(Scene& scene, size_t steps = 1);
  void redo(Scene& scene, size_t steps = 1);

  [[nodiscard]] size_t undo_count() const { return past_.size(); }
  [[nodiscard]] size_t redo_count() const { return future_.size(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  struct Step {
    Scene scene;  ///< On the far side of the step from the present
    size_t bytes = 0;
  };

  static void cross(std::deque<Step>& from, std::deque<Step>& to, size_t steps, Scene& scene);

  size_t budget_;
  size_t bytes_ = 0;
  bool dropped_any_ = false;
  std::deque<Step> past_;
  std::deque<Step> future_;
};

}  // namespace moulage
