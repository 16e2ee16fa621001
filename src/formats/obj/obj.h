#pragma once

#include <filesystem>

#include "moulage/scene/scene.h"

namespace moulage {

/// Reads an OBJ file and its materials as one object, whose vertices are the `v` lines in order.
[[nodiscard]] Scene read_obj(const std::filesystem::path& path, const Context& context);

/// Writes every mesh in world space, with positions that read back bit for bit. Materials go to an
/// MTL file and images beside it.
void write_obj(const Scene& scene, const std::filesystem::path& path, const Context& context);

}  // namespace moulage
