#include "moulage/render/look.h"

namespace moulage {

const std::vector<std::string>& shader_names() {
  static const std::vector<std::string> names = {"pbr",          "matcap", "wireframe", "normal",
                                                 "diffuse",      "phong",  "texture",   "bump",
                                                 "displacement", "mirror"};
  return names;
}

bool is_shader_path(const std::string& shader) {
  return shader.find_first_of("./") != std::string::npos;
}

}  // namespace moulage
