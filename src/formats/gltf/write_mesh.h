#pragma once

#include <span>

#include "moulage/formats/gltf/source.h"
#include "moulage/formats/model_file.h"

namespace moulage::gltf {

/// A shape to write, and the stored mesh that it descends from, if any.
struct MeshToWrite {
  std::string name;
  Mesh mesh;
  std::vector<size_t> materials;  ///< For each slot; no_entry for none
  const ImportedMesh* imported = nullptr;
  Json stored;  ///< Its entry in the document
};

/// The mesh's entry, in which only edited primitives differ from the stored ones. Null if there is
/// nothing to draw.
[[nodiscard]] Json write_mesh(Document& document, const MeshToWrite& job,
                              const WriteOptions& options, const Context& context);

/// How many morph targets a mesh's entry has.
[[nodiscard]] size_t target_count(const Json& mesh);

}  // namespace moulage::gltf
