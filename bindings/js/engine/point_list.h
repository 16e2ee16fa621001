#pragma once

#include "mirror.h"
#include "moulage/mesh/leaf.h"

namespace moulage::js {

/// Where the positions and normals that have changed lie in their leaves, for JavaScript to round
/// them into its arrays. They change at every dab, and a Mirror would cost them a second copy.
class PointList {
 public:
  /// Empties it, for arrays of that many vertices.
  void start(size_t vertices) {
    stale_.resize(vertices);
    runs_.clear();
  }

  /// The vertices take a leaf's points from `first` on, within one block. Nothing is copied.
  void add(std::span<const uint32_t> vertices, uint32_t first, const Vec3Block* positions,
           const Vec3Block* normals) {
    const uint32_t block = first / block_size, lane = first % block_size;
    runs_.push_back({vertices.data(), vertices.size(), &positions[block].x.at[lane],
                     &normals[block].x.at[lane]});
    stale_.mark(vertices);
  }

  /// Gives the runs, then the ranges that their vertices lie in.
  void give() {
    js::give(runs_);
    stale_.give(3);
  }

 private:
  struct Run {
    const uint32_t* vertices;
    size_t count;
    const double *position_x, *normal_x;  ///< Each y is eight numbers further on, and z sixteen
  };
  static_assert(sizeof(Run) == 4 * sizeof(void*) && block_size == 8,
                "../src/outputs.js reads these");

  std::vector<Run> runs_;
  StaleRows stale_;
};

}  // namespace moulage::js
