#include "moulage/scene/history.h"

#include "moulage/core/error.h"

namespace moulage {

void History::record(Scene before, const Scene& after) {
  if (budget_ == 0) return;
  for (const Step& step : future_) bytes_ -= step.bytes;
  future_.clear();
  const size_t bytes = sizeof(Step) + before.bytes_beyond(after);
  past_.push_back({std::move(before), bytes});
  for (bytes_ += bytes; bytes_ > budget_ && past_.size() > 1; past_.pop_front()) {
    bytes_ -= past_.front().bytes;
    dropped_any_ = true;
  }
}

void History::undo(Scene& scene, size_t steps) {
  if (steps > past_.size()) {
    fail("cannot undo {} step(s), since there are {}{}", steps, past_.size(),
         dropped_any_ ? "; older ones were dropped to keep history within its memory budget" : "");
  }
  cross(past_, future_, steps, scene);
}

void History::redo(Scene& scene, size_t steps) {
  if (steps > future_.size())
    fail("cannot redo {} step(s), since there are {}", steps, future_.size());
  cross(future_, past_, steps, scene);
}

void History::cross(std::deque<Step>& from, std::deque<Step>& to, size_t steps, Scene& scene) {
  for (; steps > 0; --steps) {
    to.push_back(std::move(from.back()));
    from.pop_back();
    std::swap(scene, to.back().scene);
  }
}

}  // namespace moulage
