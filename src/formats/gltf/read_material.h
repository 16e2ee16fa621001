#pragma once

#include "moulage/formats/gltf/source.h"

namespace moulage::gltf {

/// Fills the file's images and materials from its document.
void read_materials(ImportedFile& file, const Context& context);

/// What a primitive without a material is given: clay, or white under vertex colours.
[[nodiscard]] Material stand_in_material(const Json& primitive);

/// The UV set that one use of a texture names.
[[nodiscard]] int uv_set_of(const Json& texture_use);

/// The UV set of the primitive's normal map, or of an extension's, such as clearcoat's.
[[nodiscard]] std::optional<int> normal_map_uv_set(const Document& document, const Json& primitive);

}  // namespace moulage::gltf
