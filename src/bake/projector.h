#pragma once

#include "moulage/bake/high_surface.h"
#include "moulage/bake/low_surface.h"

namespace moulage::bake {

/// Finds the place on the high mesh that each place on the low mesh stands for.
struct Projector {
  const HighSurface& high;
  const LowSurface& low;
  std::vector<float> reaches;  ///< For each low triangle
  bool takes_outermost;        ///< As rays from a cage or from a set distance do
  float side;                  ///< −1 if the high mesh is inside out

  [[nodiscard]] Facet facet(uint32_t triangle) const {
    return low.facet(triangle, reaches[triangle]);
  }
  /// Returns how many rays missed. Those take the nearest surface, if one is close.
  int project(const Facet& facet, const Samples& samples, Hits& hits) const;
};

}  // namespace moulage::bake
