#pragma once

#include "moulage/tangents/mikk/scratch.h"
#include "moulage/tangents/mikk/triangles.h"

namespace moulage::mikk {

/// The corners at each welded vertex, as lists in ascending order.
///
/// A triangle has eight words: for each corner the next in its list, then its vertices as
/// 2 0 1 2 0. Whichever corner a list leads to, its neighbours are at fixed offsets from there.
class Rings {
 public:
  /// A place in a list.
  struct Cursor {
    const uint32_t* words;
    uint32_t slot;  ///< 8 · triangle + 0, 1 or 2

    explicit operator bool() const { return slot != none; }
    void advance() { slot = words[slot]; }
    /// 3 · triangle + 0, 1 or 2.
    [[nodiscard]] uint32_t corner() const { return slot - 5 * (slot / 8); }
    [[nodiscard]] uint32_t previous_vertex() const { return (words + slot)[3]; }
    [[nodiscard]] uint32_t next_vertex() const { return (words + slot)[5]; }
  };

  Rings() = default;
  Rings(const Triangles& triangles, const Context& context);

  [[nodiscard]] uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] Cursor around(uint32_t vertex) const { return {words_.get(), heads_[vertex]}; }
  [[nodiscard]] uint32_t vertex(size_t triangle, int k) const {
    return words_[8 * triangle + 4 + k];
  }

 private:
  Scratch<uint32_t> words_;
  Scratch<uint32_t> heads_;
  uint32_t vertex_count_ = 0;
};

}  // namespace moulage::mikk
