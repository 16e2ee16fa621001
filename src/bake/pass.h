#pragma once

#include "moulage/bake/layout.h"
#include "moulage/bake/projector.h"

namespace moulage::bake {

/// The maps of one texture set that have one size, and so share their rays.
struct Pass {
  std::vector<Picture> pictures;
  double height_range = 0;
  size_t sampled = 0, missed = 0;    ///< Texels
  size_t inside = 0, contested = 0;  ///< As in UvRaster
};

[[nodiscard]] Pass run_pass(const Projector& projector, const Layout& layout,
                            std::span<const Map> maps, int size, const Settings& settings,
                            const Context& context);

}  // namespace moulage::bake
