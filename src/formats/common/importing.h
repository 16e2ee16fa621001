#pragma once

#include <filesystem>
#include <memory>

#include "moulage/scene/scene.h"

/// What the readers of OBJ, PLY and STL share.
namespace moulage::formats {

/// Without normals, faceted models stay crisp and coarse organic ones smooth at this crease angle.
inline constexpr double polygon_crease_angle = 60;

/// A scene of one object, named after its file. Vertex colours without a material get a white one,
/// since the two multiply.
[[nodiscard]] Scene scene_of(const std::filesystem::path& path, Mesh mesh,
                             std::vector<Material> materials = {}, Origin origin = {});

/// The unit vector along a file's normal, or zero, which stands for "make one".
[[nodiscard]] Vec3f stored_normal(const Vec3& normal);

/// A file's texture coordinate, whose v points up, as ours.
[[nodiscard]] Vec2f stored_uv(const Vec2& uv);

/// A colour attribute from sRGB values with alpha, in 0…1 or else in 0…255. Alpha is left out if
/// it is full throughout.
[[nodiscard]] Attribute color_attribute(std::vector<float> rgba, Domain domain,
                                        const Context& context);

/// The image that a model names, or null with a warning. Paths from the author's machine are
/// common, so one that leads nowhere is looked for beside the model. `folder` is that of the file
/// which holds the name, relative to the model's.
[[nodiscard]] std::shared_ptr<const Image> read_texture(const std::filesystem::path& model,
                                                        std::string_view folder,
                                                        std::string_view name,
                                                        const Context& context);

/// Where the last part of a path begins, after either kind of slash.
[[nodiscard]] inline size_t file_name_start(std::string_view path) {
  return path.find_last_of("/\\") + 1;
}

/// A side file as `name` has it, or else the one of that file name beside the model.
[[nodiscard]] Bytes find_side_file(const std::filesystem::path& model, std::string_view name);

}  // namespace moulage::formats
