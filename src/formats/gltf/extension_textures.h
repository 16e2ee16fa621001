#pragma once

#include "moulage/scene/material.h"

namespace moulage::gltf {

/// Whether the material's file gives it textures that a Material does not hold, such as those of
/// a clear coat or a sheen.
[[nodiscard]] bool has_extension_textures(const Material& material);

}  // namespace moulage::gltf
