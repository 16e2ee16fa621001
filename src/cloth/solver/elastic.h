#pragma once

#include "moulage/cloth/solver/kernels.h"
#include "moulage/cloth/solver/weave.h"

namespace moulage::cloth {

/// What the fabrics make of a weave. Masses are in those of a square cell of the first fabric.
struct Elastic {
  std::vector<float> mass;  ///< Of each point
  Schedule<MembraneBatch> membranes;
  Schedule<BendBatch> bends;
  double bending_frequency = 0;  ///< A bound on that of the quickest bending wave, rad/s
};

/// Triangles that would bend quicker than most, or than `most_frequency`, are softened to fit.
[[nodiscard]] Elastic make_elastic(const Weave& weave, std::span<const Fabric> fabrics,
                                   double most_frequency, Crew& crew);

/// For each region, tethers from its points to their nearest pins, `slack` times as long as the
/// threads between them.
[[nodiscard]] std::vector<hwy::AlignedVector<TetherBatch>> make_tethers(
    const Weave& weave, std::span<const uint32_t> pins, double slack);

}  // namespace moulage::cloth
