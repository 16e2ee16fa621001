#pragma once

#include "moulage/core/placement.h"
#include "moulage/mesh/leaf.h"
#include "moulage/sculpt/brush.h"

namespace moulage::sculpt {

/// One of a dab's symmetric copies. Its centre is in the object's space, and its vectors are in the
/// world, where the brush is round.
struct DabCopy {
  Mat3 from_original{1};  ///< What symmetry does to a vector of the dab
  Vec3 center{0};
  Slot nearest;  ///< The point nearest the centre
  Vec3 nearest_normal{0};

  Vec3 normal{0};  ///< The area normal
  Vec3 to_area_center{0};
  double mean_rise = 0;  ///< How far plain smoothing would lift the area along its normals
};

/// Weighted sums over points. Each patch has its own, and they are added in the patches' order.
struct AreaSums {
  Vec3 normal{0};
  Vec3 offset{0};
  double rise = 0;
  double weight = 0;
};

/// The part of one leaf that lies under one copy of a dab.
struct Patch {
  uint32_t leaf = 0;
  uint32_t copy = 0;
  NumberBlock* weights = nullptr;  ///< For each block of the leaf
  BlockSet blocks = 0;             ///< Those with any weight
  AreaSums sums;
};

/// What the kernels read of one leaf.
struct LeafView {
  const Leaf& leaf;
  const Vec3Block* normals;
  const Placement& placement;
};

}  // namespace moulage::sculpt
