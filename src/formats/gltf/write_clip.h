#pragma once

#include "moulage/formats/clip.h"
#include "moulage/formats/gltf/document.h"

namespace moulage::gltf {

/// Makes the clip the document's first animation. `nodes` are the objects', by ObjectId.
void write_clip(Document& document, std::span<const size_t> nodes, const Clip& clip);

}  // namespace moulage::gltf
