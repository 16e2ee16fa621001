#pragma once

#include <string>
#include <vector>

#include "moulage/scene/material.h"

namespace moulage::gltf {

/// The extensions that a material has in its file which use textures, and so depend on its UVs.
[[nodiscard]] std::vector<std::string> textured_extensions(const Material& material);

}  // namespace moulage::gltf
