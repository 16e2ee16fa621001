#pragma once

#include <bit>
#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage::formats {

/// Numbers vectors in the order of their first appearance.
template <class Vector>
class DistinctValues {
 public:
  uint32_t index_of(const Vector& value) {
    if (2 * values.size() >= slots_.size()) grow();
    uint32_t& slot = slot_of(value);
    if (slot == no_index) {
      slot = values.size();
      values.push_back(value);
    }
    return slot;
  }

  std::vector<Vector> values;

 private:
  uint32_t& slot_of(const Vector& value) {
    uint64_t hash = 0;
    for (int axis = 0; axis < Vector::length(); ++axis) {
      // Adding zero makes −0 hash as the 0 that it equals.
      hash = (std::rotr(hash, 29) ^ std::bit_cast<uint64_t>(value[axis] + 0.0));
      hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    }
    size_t slot = hash >> shift_;
    while (slots_[slot] != no_index && values[slots_[slot]] != value) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slots_[slot];
  }

  void grow() {
    shift_ -= 2;
    slots_.assign(size_t{1} << (64 - shift_), no_index);
    for (size_t index = 0; index < values.size(); ++index) slot_of(values[index]) = index;
  }

  std::vector<uint32_t> slots_;
  int shift_ = 52;
};

}  // namespace moulage::formats
