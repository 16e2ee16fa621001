#pragma once

#include <filesystem>
#include <optional>

#include "moulage/core/context.h"
#include "moulage/scene/scene.h"

namespace moulage {

/// What a .moulage file holds. docs/project-format.md describes the file.
struct Project {
  Scene scene;
  std::optional<Camera> view;  ///< Where the editor looked
};

/// The scene comes back bit for bit, with its objects in the same order, though not always with
/// the same ids. Throws an Error that names the cause if the file is damaged or too new.
[[nodiscard]] Project read_project(const std::filesystem::path& path, const Context& context);

/// Once this returns, the file is on the disk. If it is interrupted, the old file is as it was.
/// It flattens neither sculpts nor paint, so a copy of the scene can be saved in the background.
void write_project(const Project& project, const std::filesystem::path& path,
                   const Context& context);

}  // namespace moulage
