#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace moulage::cloth {

/// Disjoint sets of indices, each known by its lowest.
class Groups {
 public:
  explicit Groups(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t of(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  /// False if they were in one set already.
  bool join(uint32_t a, uint32_t b) {
    a = of(a);
    b = of(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace moulage::cloth
