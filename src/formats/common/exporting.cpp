#include "moulage/formats/common/exporting.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/formats/image_file.h"
#include "moulage/mesh/normals.h"

namespace moulage::formats {
namespace {

std::string users_name_for(std::string_view name) {
  if (name == attribute::normal) return "normals";
  if (name == attribute::uv) return "UVs";
  if (name == attribute::color) return "vertex colours";
  if (name.starts_with("TEXCOORD_")) return "further UV sets";
  if (name.starts_with("COLOR_")) return "further colour sets";
  if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) return "skin weights";
  if (name.starts_with("TARGET_")) return "morph targets";
  return text("the attribute {}", name);
}

}  // namespace

std::vector<WorldMesh> world_meshes(const Scene& scene, const std::filesystem::path& path,
                                    const Context& context) {
  std::vector<WorldMesh> parts;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    if (!object.geometry) continue;
    const Mesh& mesh = object.geometry.mesh(context);
    const std::vector<Material> materials = final_materials(object, context);
    for (const Mat4& instance : object.instances.empty() ? Buffer{Mat4(1)} : object.instances) {
      context.check_cancelled();
      const Mat4 world_from_mesh = scene.world_from_object(id) * instance;
      parts.push_back({&object,
                       world_from_mesh == Mat4(1) ? mesh : transformed(mesh, world_from_mesh),
                       materials});
    }
  }
  if (parts.empty()) fail("{}: there is no mesh to write", path.string());
  return parts;
}

void LeftOut::add(std::string_view what) {
  if (std::ranges::find(things_, what) == things_.end()) things_.emplace_back(what);
}

void LeftOut::strip(std::span<WorldMesh> parts, std::initializer_list<std::string_view> kept) {
  for (WorldMesh& part : parts) {
    std::erase_if(part.mesh.attributes, [&](const Attribute& each) {
      if (std::ranges::find(kept, each.name) != kept.end()) return false;
      if (each.name != attribute::tangent) add(users_name_for(each.name));
      return true;
    });
    if (const gltf::ImportedFile* file = gltf::file_of(part.object->origin)) {
      using enum gltf::List;
      for (const auto& [list, name] :
           {std::pair(Animations, "animations"), {Cameras, "cameras"}, {Lights, "lights"}}) {
        if (!file->document[list].empty()) add(name);
      }
    }
  }
}

void LeftOut::warn(const std::filesystem::path& path, std::string_view format,
                   const Context& context) const {
  if (things_.empty()) return;
  context.warn(text("{}: left out, as {} cannot hold them: {}", path.string(), format,
                    listed(things_, "and")));
}

bool is_plain(const Material& material, const Mesh& mesh) {
  return material == Material{} ||
         (mesh.find(attribute::color) && material == Material{.color = Vec4(1)});
}

OutputSet::OutputSet(const std::filesystem::path& model) : path_(model), model_(model) {}

std::string OutputSet::add(std::string_view ending, std::string_view contents) {
  std::string name = one_line(path_.stem().string()) + std::string(ending);
  side_files_.emplace_back(path_.parent_path() / name).write(contents);
  return name;
}

std::string OutputSet::add(std::string_view label, const Image& image, const Context& context) {
  const std::string_view type = image_mime_type(image.encoded);
  const bool jpeg = type == "image/jpeg";
  const Bytes bytes =
      jpeg || type == "image/png" ? image.encoded : encode_png(decode_image(image), context);
  return add(text("_{}.{}", label, jpeg ? "jpg" : "png"), as_text(bytes));
}

void OutputSet::commit() {
  for (OutputFile& file : side_files_) file.commit();
  model_.commit();
}

std::string one_line(std::string_view name) {
  std::string line(name);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == '\\'; }, '_');
  if (line.starts_with(' ') || line.starts_with('#')) line.front() = '_';
  if (line.ends_with(' ')) line.back() = '_';
  return line;
}

}  // namespace moulage::formats
