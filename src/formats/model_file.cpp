#include "moulage/formats/model_file.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/gltf/read.h"
#include "moulage/formats/gltf/write.h"
#include "moulage/formats/obj/obj.h"
#include "moulage/formats/ply/ply.h"
#include "moulage/formats/project/project.h"
#include "moulage/formats/stl/stl.h"

namespace moulage {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  Scene (*read)(const fs::path&, const Context&);
  void (*write)(const Scene&, const fs::path&, const WriteOptions&, const Context&);
};

template <auto Write>
void without_options(const Scene& scene, const fs::path& path, const WriteOptions& /*options*/,
                     const Context& context) {
  Write(scene, path, context);
}

Scene read_scene(const fs::path& path, const Context& context) {
  return read_project(path, context).scene;
}

void write_scene(const Scene& scene, const fs::path& path, const Context& context) {
  write_project({scene}, path, context);
}

constexpr Format formats[] = {
    {".glb", read_gltf, write_gltf},
    {".gltf", read_gltf, write_gltf},
    {".obj", read_obj, without_options<write_obj>},
    {".ply", read_ply, without_options<write_ply>},
    {".stl", read_stl, without_options<write_stl>},
    {".moulage", read_scene, without_options<write_scene>},
};

const Format& format_of(const fs::path& path, const FileAxes& axes) {
  const auto* found = std::ranges::find(formats, lowercase_extension(path), &Format::extension);
  if (found == std::end(formats)) {
    fail("{}: a model's name must end in {}", path.string(), listed(model_extensions(), "or"));
  }
  if (axes != FileAxes() && !lacks_axes(path)) {
    fail("{}: it is in metres with Y up; only OBJ, PLY and STL take another axis or unit",
         path.string());
  }
  return *found;
}

}  // namespace

std::vector<std::string> model_extensions() {
  std::vector<std::string> extensions;
  for (const Format& format : formats) extensions.emplace_back(format.extension);
  return extensions;
}

Scene read_model(const fs::path& path, const Context& context, const FileAxes& axes) {
  return from_file_axes(format_of(path, axes).read(path, context), axes, context);
}

void write_model(const Scene& scene, const fs::path& path, const WriteOptions& options,
                 const Context& context) {
  format_of(path, options.axes).write(to_file_axes(scene, options.axes), path, options, context);
}

}  // namespace moulage
