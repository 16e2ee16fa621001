#pragma once

#include <deque>
#include <utility>

#include "moulage/core/error.h"

namespace moulage {

/// Undo and redo, as earlier and later copies of a value, such as a scene. They share all that did
/// not change, so a step costs only the mesh leaves and image tiles that it touched, and restores
/// the exact bits. State::bytes_beyond(other) says what a copy holds that `other` does not.
template <class State>
class HistoryOf {
 public:
  static constexpr size_t default_budget = size_t{2} << 30;

  /// The oldest steps are dropped to stay within `budget` bytes. The latest is kept whatever its
  /// size, unless the budget is zero.
  explicit HistoryOf(size_t budget = default_budget) : budget_(budget) {}

  /// Notes that a step went from `before` to `after`, and forgets what could be redone.
  void record(State before, const State& after) {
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

  /// Each replaces `state`, or throws an Error and changes nothing if there are too few steps.
  void undo(State& state, size_t steps = 1) {
    if (steps > past_.size()) {
      fail(
          "cannot undo {} step(s), since there are {}{}", steps, past_.size(),
          dropped_any_ ? "; older ones were dropped to keep history within its memory budget" : "");
    }
    cross(past_, future_, steps, state);
  }
  void redo(State& state, size_t steps = 1) {
    if (steps > future_.size()) {
      fail("cannot redo {} step(s), since there are {}", steps, future_.size());
    }
    cross(future_, past_, steps, state);
  }

  [[nodiscard]] size_t undo_count() const { return past_.size(); }
  [[nodiscard]] size_t redo_count() const { return future_.size(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  struct Step {
    State state;  ///< On the far side of the step from the present
    size_t bytes = 0;
  };

  static void cross(std::deque<Step>& from, std::deque<Step>& to, size_t steps, State& state) {
    for (; steps > 0; --steps) {
      to.push_back(std::move(from.back()));
      from.pop_back();
      std::swap(state, to.back().state);
    }
  }

  size_t budget_;
  size_t bytes_ = 0;
  bool dropped_any_ = false;
  std::deque<Step> past_;
  std::deque<Step> future_;
};

}  // namespace moulage
