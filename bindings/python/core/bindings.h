#pragma once

#include "convert.h"
#include "moulage/ops/session.h"
#include "runner.h"

/// The module moulage._core. It is private: the package's Python code gives it its public form.
namespace moulage::python {

/// What stands behind a moulage.Scene. Only work in `runner` may touch `session`.
struct SceneState {
  SceneState(Scene scene, int threads, size_t history_budget)
      : session(std::move(scene), history_budget), runner(threads) {}

  /// Makes one step of history from `work`, which stands in for the operation's own function.
  void step(const ops::Operation& operation, nb::handle fields, nb::handle progress,
            FunctionRef<void(ops::Step&)> work);
  [[nodiscard]] Scene copy_of_scene();

  ops::Session session;
  Runner runner;
};

/// The fields of Scene.picture() and of Scene.cloth(), taken from the registry.
[[nodiscard]] const ops::Operation& picture_operation();
[[nodiscard]] const ops::Operation& cloth_operation();
/// Those of Cloth.change().
[[nodiscard]] const ops::Operation& cloth_change_operation();

void bind_registry(nb::module_& core);
nb::class_<SceneState> bind_scene(nb::module_& core);
void bind_arrays(nb::module_& core, nb::class_<SceneState>& scene);
void bind_cloth(nb::module_& core);
void bind_batch(nb::module_& core);

}  // namespace moulage::python
