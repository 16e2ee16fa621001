#include "moulage/formats/axes.h"

#include "moulage/core/files.h"
#include "moulage/mesh/normals.h"

namespace moulage {
namespace {

/// From the file's axes to ours. It only swaps and negates, so no bit of a position is lost.
Mat3 upright(const FileAxes& axes) {
  return axes.z_up ? Mat3(Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0, 1, 0)) : Mat3(1);
}

}  // namespace

bool lacks_axes(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".obj" || extension == ".ply" || extension == ".stl";
}

Scene from_file_axes(Scene scene, const FileAxes& axes, const Context& context) {
  if (axes == FileAxes()) return scene;
  for (const ObjectId id : scene.objects()) {
    Mesh mesh = transformed(scene[id].geometry.mesh(context), Mat4(upright(axes) * axes.scale));
    validate(mesh);
    scene.edit(id).geometry = std::move(mesh);
  }
  return scene;
}

Scene to_file_axes(Scene scene, const FileAxes& axes) {
  if (axes == FileAxes()) return scene;
  for (const ObjectId id : scene.objects()) {
    if (scene[id].parent != no_object) continue;
    Mat4& matrix = scene.edit(id).parent_from_object;
    matrix = Mat4(transpose(upright(axes)) * axes.scale) * matrix;
  }
  return scene;
}

}  // namespace moulage
