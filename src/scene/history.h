#pragma once

#include <deque>
#include <string>
#include <vector>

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
  void record(std::string label, Scene before, const Scene& after);

  /// Each replaces `scene` and returns the step's label, or throws an Error if there is no step.
  std::string undo(Scene& scene);
  std::string redo(Scene& scene);

  [[nodiscard]] size_t undo_count() const { return past_.size(); }
  [[nodiscard]] size_t redo_count() const { return future_.size(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  struct Step {
    std::string label;
    Scene scene;  ///< On the far side of the step from the present
    size_t bytes = 0;
  };

  size_t budget_;
  size_t bytes_ = 0;
  bool dropped_any_ = false;
  std::deque<Step> past_;
  std::vector<Step> future_;
};

}  // namespace moulage
