#pragma once

#include <filesystem>

#include "moulage/core/context.h"
#include "moulage/scene/scene.h"

namespace moulage {

/// The default scene of a .gltf or .glb. Each node is an object. Each mesh is one geometry, shared
/// by the nodes that show it, with a material slot for each primitive. Objects and materials keep
/// their Origin, through which write_gltf() restores everything else that the file held.
[[nodiscard]] Scene read_gltf(const std::filesystem::path& path, const Context& context);

/// Whether the object is a node that its glTF hides.
[[nodiscard]] bool hidden_by_gltf(const Object& object);

}  // namespace moulage
