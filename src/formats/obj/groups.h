#pragma once

#include <string>
#include <vector>

#include "moulage/mesh/mesh.h"
#include "moulage/scene/material.h"

namespace moulage::formats {

/// A statement of an OBJ file that applies to the faces after it.
struct ObjMarker {
  size_t face;
  std::string text;
};

/// The `o` and `g` lines of an OBJ file, to be written back while its faces are unchanged.
struct ObjGroups final : Source {
  Buffer<uint32_t> corners;
  std::vector<ObjMarker> statements;
};

}  // namespace moulage::formats
