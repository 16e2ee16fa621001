#pragma once

#include <span>

#include "moulage/formats/project/layout.h"

/// What a file must satisfy beyond its checksums, for the engine to be safe with its contents.
/// Each throws an Error that names the first fault.
namespace moulage::project {

void check(const Attribute& attribute);
void check(const Image& image);
void check(const Texture& texture);
void check(const Material& material);
void check(const Canvas& canvas);
void check(const Object& object);
void check(const ClothSettings::Key& key);
void check(const ClothSettings::Piece& piece);
void check(const ClothSettings& cloth);

/// Of a mesh or of a sculpt's base.
void check_slots(const Mesh& mesh);
/// The objects' parents are places in that list.
void check_hierarchy(std::span<const Object> objects);
/// So are the objects that their cloth settings name.
void check_cloth_links(std::span<const Object> objects);

}  // namespace moulage::project
