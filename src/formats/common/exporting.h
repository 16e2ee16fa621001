#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "moulage/scene/scene.h"

/// What the writers of OBJ, PLY and STL share.
namespace moulage::formats {

/// One drawn copy of an object, for formats that have no transforms.
struct WorldMesh {
  const Object* object;
  Mesh mesh;
  std::vector<Material> materials;
};

/// Every mesh and instance of the scene in world space. Throws an Error if there is none.
[[nodiscard]] std::vector<WorldMesh> world_meshes(const Scene& scene,
                                                  const std::filesystem::path& path,
                                                  const Context& context);

/// Gathers what a format cannot hold, for one warning.
class LeftOut {
 public:
  void add(std::string_view what);
  /// Takes every attribute but the `kept` ones off the meshes, and notes those that matter,
  /// along with what else their glTF files held.
  void strip(std::span<WorldMesh> parts, std::initializer_list<std::string_view> kept);
  void warn(const std::filesystem::path& path, std::string_view format,
            const Context& context) const;

 private:
  std::vector<std::string> things_;
};

/// Whether the material says no more than having none would.
[[nodiscard]] bool is_plain(const Material& material, const Mesh& mesh);

/// A model and its side files, none of which replaces an old file until all are written.
class OutputSet {
 public:
  explicit OutputSet(const std::filesystem::path& model);

  OutputFile& model() { return model_; }
  /// Adds a file named as the model is, but with this ending, and returns its name.
  std::string add(std::string_view ending, std::string_view contents);
  /// The same for an image. It keeps its bytes if it is a PNG or a JPEG.
  std::string add(std::string_view label, const Image& image, const Context& context);
  void commit();

 private:
  std::filesystem::path path_;
  OutputFile model_;
  std::deque<OutputFile> side_files_;
};

/// A name that stays on its line and reads back as it is written.
[[nodiscard]] std::string one_line(std::string_view name);

}  // namespace moulage::formats
