#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "moulage/ops/recipe.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {

/// A scene and its history, changed by operations alone.
class Session {
 public:
  explicit Session(Scene scene = {}, size_t history_budget = History::default_budget)
      : scene_(std::move(scene)), workbench_(history_budget) {}

  /// Runs one step. If it fails or is cancelled, the scene is as it was.
  Figures apply(const Call& call, const Context& context);
  /// Checks and runs one step given as JSON text, with paths from the current folder.
  Figures apply(std::string_view step, const Context& context);

  /// Opens a step for the caller to carry out, on a draft of the scene, in place of any that is
  /// open. The step lasts until commit() or cancel(), and `context` must too.
  Step& begin(Call call, const Context& context);
  /// Makes the draft one step of history. Returns whether it differs from the scene before it.
  bool commit();
  void cancel();

  /// While a step is open, its draft.
  [[nodiscard]] const Scene& scene() const { return draft_ ? draft_->scene : scene_; }
  /// Without any step that is open.
  [[nodiscard]] const Scene& settled_scene() const { return scene_; }
  [[nodiscard]] Workbench& workbench() { return workbench_; }
  [[nodiscard]] const History& history() const { return workbench_.history; }

 private:
  struct Draft {
    Call call;
    Scene scene;
    std::optional<Step> step;
  };

  Scene scene_;
  Workbench workbench_;
  std::unique_ptr<Draft> draft_;
};

}  // namespace moulage::ops
