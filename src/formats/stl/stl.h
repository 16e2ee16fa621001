#pragma once

#include <filesystem>

#include "moulage/scene/scene.h"

namespace moulage {

/// Reads an STL file, text or binary, as one object. Corners at one position share a vertex.
[[nodiscard]] Scene read_stl(const std::filesystem::path& path, const Context& context);

/// Writes every mesh in world space as one binary STL.
void write_stl(const Scene& scene, const std::filesystem::path& path, const Context& context);

}  // namespace moulage
