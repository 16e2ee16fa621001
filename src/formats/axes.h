#pragma once

#include <filesystem>

#include "moulage/scene/scene.h"

namespace moulage {

/// What the user knows of an OBJ, PLY or STL file, since those state neither axis nor unit.
struct FileAxes {
  bool z_up = false;  ///< And its front faces −Y, as in Blender and most CAD programs
  double scale = 1;   ///< Multiplies lengths on their way in, or on their way out

  bool operator==(const FileAxes&) const = default;
};

/// Whether the extension is that of such a format.
[[nodiscard]] bool lacks_axes(const std::filesystem::path& path);

/// Turns and scales the vertices of a scene that was read from such a file.
[[nodiscard]] Scene from_file_axes(Scene scene, const FileAxes& axes, const Context& context);
/// Turns and scales the roots of a scene that is to be written to one.
[[nodiscard]] Scene to_file_axes(Scene scene, const FileAxes& axes);

}  // namespace moulage
