#include "moulage/render/look.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage {
namespace {

constexpr Shader built_in[] = {
    {"pbr", "pbr"},
    {"matcap", "matcap", ImageRole::Ball},
    {"wireframe", "depth"},
    {"normal", "normal"},
    {"diffuse", "phong"},
    {"phong", "phong"},
    {"texture", "texture", ImageRole::Colors},
    {"bump", "phong", ImageRole::Heights},
    {"displacement", "phong", ImageRole::Heights},
    {"mirror", "mirror", ImageRole::Panorama},
};

}  // namespace

std::vector<std::string> shader_names() {
  std::vector<std::string> names;
  for (const Shader& shader : built_in) names.emplace_back(shader.name);
  return names;
}

Shader find_shader(const std::string& name_or_path) {
  if (name_or_path.find_first_of("./") != std::string::npos) return {.image = ImageRole::Colors};
  const Shader* found = std::ranges::find(built_in, lowercase(name_or_path), &Shader::name);
  if (found == std::end(built_in)) {
    fail("no shader is named \"{}\"; {}", name_or_path, suggestion(name_or_path, shader_names()));
  }
  return *found;
}

}  // namespace moulage
