#pragma once

#include <span>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// Those faces, in that order, with only the vertices that they use, which keep their order.
[[nodiscard]] Mesh select_faces(const Mesh& mesh, std::span<const uint32_t> faces);

/// One mesh of them all, in order. Material slots keep their numbers. A mesh that lacks another's
/// attribute gets white for a colour and zeros otherwise.
[[nodiscard]] Mesh joined(std::span<const Mesh> meshes);

}  // namespace moulage
