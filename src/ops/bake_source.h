#pragma once

#include "moulage/bake/bake.h"
#include "moulage/ops/assembly.h"

namespace moulage::ops {

/// The objects that a bake takes its maps from.
class BakeSource : public Assembly {
 public:
  BakeSource(const Scene& scene, std::span<const ObjectId> ids, const Context& context);

  /// The maps without which its materials would look different on new UVs.
  [[nodiscard]] std::vector<bake::Map> material_maps() const;
  /// What an emissive map's white stands for.
  [[nodiscard]] double emissive_strength() const;
  /// With the textures that those maps need decoded. This must outlive the result.
  [[nodiscard]] bake::HighMesh high_mesh(std::span<const bake::Map> maps) const;
};

}  // namespace moulage::ops
