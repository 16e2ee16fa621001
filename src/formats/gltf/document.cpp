#include "moulage/formats/gltf/document.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage::gltf {

std::string_view path_of(List list) {
  constexpr std::string_view paths[list_count] = {
      "scenes",     "nodes",
      "animations", "skins",
      "cameras",    "extensions/KHR_lights_punctual/lights",
      "meshes",     "extensions/KHR_materials_variants/variants",
      "materials",  "textures",
      "samplers",   "images",
      "accessors",  "bufferViews"};
  return paths[static_cast<size_t>(list)];
}

std::string place_of(List list, size_t index) { return text("{}[{}]", path_of(list), index); }

size_t Document::add(List list, Json entry, Payload payload) {
  lists[list].push_back(std::move(entry));
  payloads[list].push_back(std::move(payload));
  return lists[list].size() - 1;
}

void Document::declare(std::string_view extension, bool required) {
  const auto name_in = [&](std::string_view key) {
    if (std::ranges::count(items(root, key), Json(extension)) == 0) {
      make_field(root, key).push_back(extension);
    }
  };
  name_in("extensionsUsed");
  if (required) name_in("extensionsRequired");
}

Chunk Document::image_bytes(size_t image) const {
  const Json& entry = lists[List::Images][image];
  if (has(entry, "bufferView")) return payloads[List::Views][whole(entry, "bufferView")].plain;
  return payloads[List::Images][image].plain;
}

std::string_view meshopt_path(const Json& entry) {
  for (const std::string_view path :
       {"extensions/EXT_meshopt_compression", "extensions/KHR_meshopt_compression"}) {
    if (has(entry, path)) return path;
  }
  return {};
}

}  // namespace moulage::gltf
