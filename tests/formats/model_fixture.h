#pragma once

#include "moulage/formats/model_file.h"
#include "tests/support/support.h"

namespace moulage::test {

/// A scratch folder of models, and the warnings that reading and writing them gave.
class ModelFiles : public testing::Test {
 protected:
  /// The one object of a file, whose mesh must be valid.
  Object read(const std::filesystem::path& path) {
    const Scene scene = read_model(path, context);
    EXPECT_EQ(scene.objects().size(), 1u);
    const Object& object = scene[scene.objects()[0]];
    validate(object.geometry.mesh(context));
    return object;
  }
  Mesh mesh_at(const std::filesystem::path& path) { return read(path).geometry.mesh(context); }
  Mesh mesh_of(std::string_view name, std::string_view contents) {
    return mesh_at(folder.write(name, contents));
  }

  std::filesystem::path write(const Object& object, std::string_view name) {
    Scene scene;
    scene.add(object);
    write_model(scene, folder / name, {}, context);
    return folder / name;
  }
  std::string contents(std::string_view name) {
    return std::string(as_text(read_file(folder / name)));
  }

  ScratchFolder folder;
  std::string warnings;
  Context context{{.threads = 2, .on_warning = [this](std::string_view message) {
                     warnings.append(message) += '\n';
                   }}};
};

/// `source` with every `from` turned into `to`.
inline std::string replaced(std::string source, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size()) {
    source.replace(at, from.size(), to);
  }
  return source;
}

}  // namespace moulage::test
