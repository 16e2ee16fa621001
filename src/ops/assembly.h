#pragma once

#include <span>
#include <vector>

#include "moulage/scene/scene.h"

namespace moulage::ops {

/// Objects as one mesh in the world, with a material slot for each of each object's.
struct Assembly {
  /// One drawn copy of an object.
  struct Piece {
    ObjectId object;
    uint32_t first_slot;
    size_t triangle_count;
  };

  /// Each object's mesh goes through `prepare` first, in its own space.
  Assembly(const Scene& scene, std::span<const ObjectId> ids,
           FunctionRef<Mesh(const Mesh&, std::span<const Material>)> prepare,
           const Context& context);

  Mesh mesh;
  std::vector<Piece> pieces;
  std::vector<Material> materials;  ///< By slot, with their paint
  std::vector<ObjectId> owners;     ///< By slot
};

/// The objects that have faces at or below `root`, in order. With no_object, all that are shown.
[[nodiscard]] std::vector<ObjectId> surfaces_under(const Scene& scene, ObjectId root,
                                                   const Context& context);

}  // namespace moulage::ops
