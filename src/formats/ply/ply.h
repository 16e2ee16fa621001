#pragma once

#include <filesystem>

#include "moulage/scene/scene.h"

namespace moulage {

/// Reads a PLY file, text or binary, as one object with the file's vertex order.
[[nodiscard]] Scene read_ply(const std::filesystem::path& path, const Context& context);

/// Writes every mesh in world space as one binary PLY. Vertices are split at seams.
void write_ply(const Scene& scene, const std::filesystem::path& path, const Context& context);

}  // namespace moulage
