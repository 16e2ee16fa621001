#include "moulage/tangents/mikk/rings.h"

#include <algorithm>
#include <utility>

#include "moulage/tangents/mikk/weld.h"

namespace moulage::mikk {

Rings::Rings(const Triangles& triangles, const Context& context) {
  words_ = make_scratch<uint32_t>(8 * triangles.count());
  const Welded welded =
      weld_corners(triangles.input, {words_.get(), 8 * triangles.count()}, context);
  vertex_count_ = welded.count;
  heads_ = make_scratch<uint32_t>(vertex_count_);
  uint32_t* heads = heads_.get();
  std::fill_n(heads, vertex_count_, none);
  for (uint32_t triangle = triangles.count(); triangle-- > 0;) {
    const std::array<uint32_t, 3> corners = triangles.corners(triangle);
    const uint32_t a = welded.at(corners[0]), b = welded.at(corners[1]), c = welded.at(corners[2]);
    const uint32_t slot = 8 * triangle;
    uint32_t* words = &words_[slot];
    words[2] = std::exchange(heads[c], slot + 2);
    words[1] = std::exchange(heads[b], slot + 1);
    words[0] = std::exchange(heads[a], slot);
    words[3] = words[6] = c;
    words[4] = words[7] = a;
    words[5] = b;
  }
}

}  // namespace moulage::mikk
