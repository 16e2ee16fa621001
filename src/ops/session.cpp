#include "moulage/ops/session.h"

namespace moulage::ops {

Figures Session::apply(const Call& call, const Context& context) {
  context.check_cancelled();
  Step& step = begin(call, context);
  try {
    call.operation->run(step);
  } catch (...) {
    cancel();
    throw;
  }
  Figures figures = std::move(step.figures);
  commit();
  return figures;
}

Step& Session::begin(Call call, const Context& context) {
  draft_ = std::make_unique<Draft>(std::move(call), scene_);
  return draft_->step.emplace(draft_->call.arguments.value(), draft_->scene, workbench_, context);
}

bool Session::commit() {
  const std::unique_ptr<Draft> draft = std::move(draft_);
  const bool changed = !draft->scene.shares(scene_);
  if (changed && !draft->call.operation->moves_through_history) {
    workbench_.history.record(scene_, draft->scene);
  }
  scene_ = std::move(draft->scene);
  workbench_.tidy(scene_);
  return changed;
}

void Session::cancel() {
  draft_.reset();
  workbench_.tidy(scene_);
}

Figures Session::apply(std::string_view step, const Context& context) {
  Scope scope{.has_other_objects = true};
  return apply(Call::parse(step, scope), context);
}

}  // namespace moulage::ops
