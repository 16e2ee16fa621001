#pragma once

#include <map>
#include <string>

#include "moulage/formats/gltf/elements.h"

namespace moulage::gltf {

/// A buffer view as EXT_meshopt_compression describes it.
struct MeshoptStream {
  Chunk bytes;
  size_t count = 0;
  size_t stride = 0;
  std::string mode;
  std::string filter;
};

/// The view's `length` plain bytes.
[[nodiscard]] Chunk decode_meshopt(const MeshoptStream& stream, size_t length);

struct DracoMesh {
  Elements indices;
  std::map<size_t, Elements> attributes;  ///< By Draco's identifiers; none is marked normalized
};

[[nodiscard]] DracoMesh decode_draco(const Chunk& bytes);

}  // namespace moulage::gltf
