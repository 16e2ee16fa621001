#pragma once

#include <utility>
#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// A small hash map between indices, in one flat array.
class IndexMap {
 public:
  [[nodiscard]] bool contains(uint32_t key) const { return entries_[place_of(key)].key == key; }

  /// The key's value, which is `value` if it had none.
  uint32_t find_or_add(uint32_t key, uint32_t value) {
    Entry& entry = entries_[place_of(key)];
    if (entry.key == key) return entry.value;
    entry = {key, value};
    if (4 * ++size_ > entries_.size()) {
      for (const Entry& old : std::exchange(entries_, std::vector<Entry>(4 * entries_.size()))) {
        if (old.key != no_index) entries_[place_of(old.key)] = old;
      }
    }
    return value;
  }

  void clear() {
    entries_.assign(first_capacity, {});
    size_ = 0;
  }

 private:
  struct Entry {
    uint32_t key = no_index;
    uint32_t value = 0;
  };
  static constexpr size_t first_capacity = 512;

  [[nodiscard]] size_t place_of(uint32_t key) const {
    const size_t wrap = entries_.size() - 1;
    size_t place = (key * 0x9e3779b97f4a7c15) >> 32 & wrap;
    while (entries_[place].key != key && entries_[place].key != no_index)
      place = (place + 1) & wrap;
    return place;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(first_capacity);
  size_t size_ = 0;
};

}  // namespace moulage
