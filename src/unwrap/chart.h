#pragma once

#include "moulage/unwrap/outline.h"
#include "moulage/unwrap/patch.h"

namespace moulage::atlas {

/// A connected patch laid flat at its true area, with every triangle counter-clockwise.
struct Chart {
  Patch patch;
  std::vector<Vec2> uvs;  ///< Of each corner
  std::vector<Segment> outline;
  Hull hull;
  double area = 0;
  double stretch = 1;  ///< Sander's L2 metric

  Chart() = default;
  Chart(Patch triangles, std::vector<Vec2> corner_uvs);

  /// The chart cut across its length, in two or more pieces; none if it is a single polygon.
  [[nodiscard]] std::vector<Chart> halves(const Context& context) const;
};

}  // namespace moulage::atlas
