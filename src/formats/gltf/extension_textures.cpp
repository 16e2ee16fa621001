#include "moulage/formats/gltf/extension_textures.h"

#include "moulage/formats/gltf/source.h"

namespace moulage::gltf {

bool has_extension_textures(const Material& material) {
  const ImportedFile* file = file_of(material.origin);
  if (!file) return false;
  const Json& entry = file->document[List::Materials][material.origin.index];
  if (!entry.contains("extensions")) return false;
  for (const Json& extension : entry["extensions"]) {
    for (const auto& field : extension.items()) {
      // The diffuse texture of the old specular model is read as the colour texture.
      if (field.key().ends_with("Texture") && field.key() != "diffuseTexture") return true;
    }
  }
  return false;
}

}  // namespace moulage::gltf
