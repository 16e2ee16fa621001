#pragma once

#include <filesystem>

#include "moulage/core/context.h"
#include "moulage/formats/model_file.h"
#include "moulage/scene/scene.h"

namespace moulage {

/// Writes one .glb, or else a .gltf with its buffer and images beside it. What came from a glTF and
/// was not edited is written back as it came; what cannot be kept gets a warning.
void write_gltf(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                const Context& context);

}  // namespace moulage
