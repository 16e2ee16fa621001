#include "moulage/scene/history.h"

#include "moulage/core/error.h"

namespace moulage {

void History::record(std::string label, Scene before, const Scene& after) {
  if (budget_ == 0) return;
  for (const Step& step : future_) bytes_ -= step.bytes;
  future_.clear();
  const size_t bytes = sizeof(Step) + before.bytes_beyond(after);
  past_.push_back({std::move(label), std::move(before), bytes});
  for (bytes_ += bytes; bytes_ > budget_ && past_.size() > 1; past_.pop_front()) {
    bytes_ -= past_.front().bytes;
    dropped_any_ = true;
  }
}

std::string History::undo(Scene& scene) {
  if (past_.empty()) {
    fail("there is nothing left to undo{}",
         dropped_any_ ? "; older steps were dropped to keep history within its memory budget" : "");
  }
  future_.push_back(std::move(past_.back()));
  past_.pop_back();
  std::swap(scene, future_.back().scene);
  return future_.back().label;
}

std::string History::redo(Scene& scene) {
  if (future_.empty()) fail("there is nothing to redo");
  past_.push_back(std::move(future_.back()));
  future_.pop_back();
  std::swap(scene, past_.back().scene);
  return past_.back().label;
}

}  // namespace moulage
