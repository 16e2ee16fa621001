#pragma once

#include <span>

#include "moulage/formats/gltf/merge.h"
#include "moulage/formats/gltf/sweep.h"
#include "moulage/scene/scene.h"

namespace moulage::gltf {

/// What an object's node is to show.
struct NodeContent {
  size_t mesh = no_entry;
  Vec3 mesh_origin{0};  ///< The point of the object that the written positions are measured from
  bool lost_morphs = false;  ///< Whether its morph targets are no longer the stored ones
};

/// Makes the document's default scene hold the objects, given their contents by ObjectId. Nodes
/// whose objects are gone are removed, along with the skins and animation that needed them.
/// Returns each object's node.
std::vector<size_t> write_nodes(MergedFiles& merged, const Scene& scene,
                                std::span<const NodeContent> contents, Sweeper& sweeper,
                                const Context& context);

}  // namespace moulage::gltf
