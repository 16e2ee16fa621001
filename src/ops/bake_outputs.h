#pragma once

#include "moulage/bake/bake.h"
#include "moulage/ops/assembly.h"
#include "moulage/ops/operation.h"

/// Where a bake's pictures go: into materials, and into files.
namespace moulage::ops {

/// As recipes name the maps, in the order of bake::Map.
[[nodiscard]] const std::vector<std::string>& map_names();
[[nodiscard]] bake::Map map_named(const std::string& name);

/// The texture of a glTF material that holds the map, or null if there is none.
[[nodiscard]] Texture Material::* texture_for(bake::Map map);

/// Gives the low objects' materials their new textures, and writes the files that the step's
/// "images" names. `slots` has, for each of the assembly's slots, the one that the bake knew it by.
void deliver(Step& step, const bake::Result& result, const Assembly& low,
             std::span<const uint32_t> slots, double emissive_strength);

}  // namespace moulage::ops
