#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// For each position, the lowest index of one that equals it.
[[nodiscard]] std::vector<uint32_t> weld(std::span<const Vec3> positions, const Context& context);

/// The mesh with every attribute on its vertices, as GPUs and glTF need. A vertex whose corners
/// disagree is split: the old vertices keep their numbers, and the copies follow them.
[[nodiscard]] Mesh split_at_seams(const Mesh& mesh, const Context& context);

}  // namespace moulage
