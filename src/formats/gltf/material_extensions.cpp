#include "moulage/formats/gltf/material_extensions.h"

#include "moulage/formats/gltf/fields.h"
#include "moulage/formats/gltf/source.h"

namespace moulage::gltf {

std::vector<std::string> textured_extensions(const Material& material) {
  std::vector<std::string> names;
  const ImportedFile* file = file_of(material.origin);
  if (!file) return names;
  const Json& entry = file->document[List::Materials][material.origin.index];
  for (const auto& [name, content] : members(entry, "extensions")) {
    if (content.dump().find("Texture\"") != std::string::npos) names.push_back(name);
  }
  return names;
}

}  // namespace moulage::gltf
