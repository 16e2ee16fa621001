#pragma once

#include <memory>
#include <vector>

#include "moulage/formats/gltf/document.h"
#include "moulage/formats/gltf/hierarchy.h"
#include "moulage/formats/gltf/read_mesh.h"
#include "moulage/scene/object.h"

namespace moulage::gltf {

struct ImportedNode {
  bool is_object = false;  ///< False outside the default scene
  std::string name;
  size_t parent = no_entry;
  Mat4 parent_from_object{1};
  /// Viewers place a skinned mesh by its joints and ignore its node, so there the two differ.
  Mat4 node_from_object{1};
  Mat4 first_joint_from_object{1};
  Buffer<Mat4> instances;
};

struct ImportedMesh {
  Geometry geometry;  ///< Empty if no object shows it
  std::vector<PrimitiveRuns> runs;
  std::vector<std::optional<int>> normal_map_uv_sets;  ///< For each primitive
};

/// A file, and what was made of each of its entries. An edit is whatever differs from these.
struct ImportedFile : Source {
  std::string name;
  Document document;
  std::vector<ImportedNode> nodes;
  std::vector<ImportedMesh> meshes;
  std::vector<Material> materials;  ///< Without origins, which would own this
  std::vector<std::shared_ptr<const Image>> images;
};

/// Reads a document as read_gltf() does, for its entries alone.
[[nodiscard]] std::shared_ptr<const ImportedFile> import_document(std::string name,
                                                                  Document document,
                                                                  const Context& context);

/// Null for what was made here or came from another format.
[[nodiscard]] inline const ImportedFile* file_of(const Origin& origin) {
  return dynamic_cast<const ImportedFile*>(origin.source.get());
}

}  // namespace moulage::gltf
