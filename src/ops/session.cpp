#include "moulage/ops/session.h"

namespace moulage::ops {

Figures Session::apply(const Call& call, const Context& context) {
  context.check_cancelled();
  const Operation& operation = *call.operation;
  Scene changed = scene_;
  Step step{call.arguments.value(), changed, workbench_, context};
  operation.run(step);
  if (!operation.moves_through_history && !changed.shares(scene_)) {
    workbench_.history.record(scene_, changed);
  }
  scene_ = std::move(changed);
  workbench_.tidy(scene_);
  return std::move(step.figures);
}

Figures Session::apply(std::string_view step, const Context& context) {
  Scope scope{.has_other_objects = true};
  return apply(Call::parse(step, scope), context);
}

}  // namespace moulage::ops
