#pragma once

#include "moulage/bake/high_surface.h"
#include "moulage/bake/layout.h"
#include "moulage/bake/low_surface.h"

namespace moulage::bake {

/// How the two surfaces lie to each other, from the nearest high point to many low ones.
class Survey {
 public:
  /// Both must outlive this.
  Survey(const HighSurface& high, const LowSurface& low, const Context& context);

  /// Throws an Error that describes both meshes if they are not in the same place.
  void require_alignment() const;
  /// −1 if nearly all of the high mesh faces against the low one, and otherwise 1.
  [[nodiscard]] float side() const { return is_inside_out_ ? -1 : 1; }
  /// For each low triangle, how far it must look to find all of the high mesh that belongs to it.
  [[nodiscard]] std::vector<float> find_reaches(const Context& context) const;
  /// Fills in the distances and the shading errors.
  void measure(std::span<const TextureSet> sets, Report& report) const;

 private:
  struct Pair {
    LowSurface::Probe low;
    std::optional<RayMesh::Point> high;
  };

  [[nodiscard]] bool faces_against() const;

  const HighSurface& high_;
  const LowSurface& low_;
  std::vector<Pair> pairs_;
  bool is_inside_out_ = false;
};

}  // namespace moulage::bake
