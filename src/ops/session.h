#pragma once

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

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const History& history() const { return workbench_.history; }

 private:
  Scene scene_;
  Workbench workbench_;
};

}  // namespace moulage::ops
