#pragma once

#include <set>
#include <string>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage::gltf {

/// Brings vertex attributes within glTF's rules: finite numbers, unit normals, colours in 0…1,
/// weights that sum to 1, and names that it allows. Those named in `reused` are going to be written
/// as they came, so they are left alone; one that has to change with another leaves that set.
void conform_attributes(Mesh& mesh, std::set<std::string>& reused, const Context& context);

/// Whether each is of unit length, with a sign of ±1.
[[nodiscard]] bool are_valid_tangents(const Attribute& tangents);

}  // namespace moulage::gltf
