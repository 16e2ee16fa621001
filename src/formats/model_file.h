#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/formats/axes.h"
#include "moulage/scene/scene.h"

namespace moulage {

struct Clip;

struct WriteOptions {
  /// For glTF: whether every mesh with UVs gets MikkTSpace tangents, or only those that have a
  /// normal map or had them before. By default, meshes that keep a glTF's own faces are of the
  /// second kind, since tangents can split their vertices.
  std::optional<bool> tangents;
  FileAxes axes;
  const Clip* clip = nullptr;  ///< For glTF: an animation to put before any others
};

/// The extensions that can be read and written, in lower case with their dots.
[[nodiscard]] std::vector<std::string> model_extensions();

/// Reads a model in the format that its extension names, in any letter case.
[[nodiscard]] Scene read_model(const std::filesystem::path& path, const Context& context,
                               const FileAxes& axes = {});

/// Writes a model likewise, and warns of whatever the format cannot hold.
void write_model(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                 const Context& context);

}  // namespace moulage
