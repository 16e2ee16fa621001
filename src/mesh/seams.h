#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// For each position, the lowest index of one that equals it.
[[nodiscard]] std::vector<uint32_t> weld(std::span<const Vec3> positions, const Context& context);

/// For each corner, the lowest corner that has the same key and the same values of `attributes`.
/// `keys` has an entry for each corner, below the mesh's vertex count.
[[nodiscard]] std::vector<uint32_t> group_corners(const Mesh& mesh, std::span<const uint32_t> keys,
                                                  std::span<const Attribute* const> attributes,
                                                  const Context& context);

/// The mesh with every attribute on its vertices, as GPUs and glTF need. A vertex whose corners
/// disagree is split: the old vertices keep their numbers, and the copies follow them.
[[nodiscard]] Mesh split_at_seams(const Mesh& mesh, const Context& context);

}  // namespace moulage
