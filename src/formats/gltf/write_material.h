#pragma once

#include <span>

#include "moulage/formats/gltf/merge.h"

namespace moulage::gltf {

/// Writes the materials, each distinct one once, and returns their indices. Of an imported one,
/// only the fields that were edited change.
[[nodiscard]] std::vector<size_t> write_materials(MergedFiles& merged,
                                                  std::span<const Material* const> materials,
                                                  const Context& context);

}  // namespace moulage::gltf
