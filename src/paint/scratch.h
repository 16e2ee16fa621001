#pragma once

#include <memory>
#include <vector>

namespace moulage::paint {

/// Large working memory that a thread keeps from one stroke to the next. Left to the heap, it would
/// become some tile, and every stroke would start on memory that is not in cache.
template <class T>
class Scratch {
 public:
  /// It holds whatever its last user left.
  Scratch() {
    if (spare().empty()) {
      held_ = std::make_unique_for_overwrite<T>();
      return;
    }
    held_ = std::move(spare().back());
    spare().pop_back();
  }
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&&) noexcept = default;
  ~Scratch() {
    if (held_ && spare().size() < spare().capacity()) spare().push_back(std::move(held_));
  }

  T& operator*() const { return *held_; }
  T* operator->() const { return held_.get(); }

 private:
  static std::vector<std::unique_ptr<T>>& spare() {
    thread_local std::vector<std::unique_ptr<T>> kept = [] {
      std::vector<std::unique_ptr<T>> room;
      room.reserve(32);
      return room;
    }();
    return kept;
  }

  std::unique_ptr<T> held_;
};

}  // namespace moulage::paint
