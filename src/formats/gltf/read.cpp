#include "moulage/formats/gltf/read.h"

#include "moulage/core/error.h"
#include "moulage/formats/gltf/read_material.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/formats/gltf/transform.h"

namespace moulage::gltf {
namespace {

bool is_visible(const Json& node) {
  return flag(node, "extensions/KHR_node_visibility/visible", true);
}

/// A file without a scene is a library of parts. To show it, every part is put in one.
void ensure_scene(Document& document) {
  if (!document[List::Scenes].empty()) return;
  if (document[List::Nodes].empty()) {
    for (size_t mesh = 0; mesh < document[List::Meshes].size(); ++mesh) {
      document.add(List::Nodes, {{"mesh", mesh}});
    }
  }
  const Hierarchy hierarchy(document);
  Json scene = Json::object();
  for (size_t node = 0; node < hierarchy.parent.size(); ++node) {
    if (hierarchy.parent[node] == no_entry) scene["nodes"].push_back(node);
  }
  document.root["scene"] = document.add(List::Scenes, std::move(scene));
}

class SceneReader {
 public:
  SceneReader(std::shared_ptr<ImportedFile> file, const Context& context)
      : file_(std::move(file)),
        document_(file_->document),
        hierarchy_(document_),
        reader_(document_, context),
        context_(context) {}

  Scene read() {
    file_->nodes.resize(document_[List::Nodes].size());
    file_->meshes.resize(document_[List::Meshes].size());
    std::vector<ObjectId> objects(file_->nodes.size());
    Scene scene;
    const Json& shown = document_[List::Scenes][whole(document_.root, "scene", 0)];
    for (const size_t root : hierarchy_.roots_of(shown)) {
      for (const size_t node : subtree_of(document_, root)) {
        Object object;
        if (node != root) object.parent = objects[hierarchy_.parent[node]];
        if (const Json& entry = document_[List::Nodes][node]; has(entry, "mesh")) {
          read_mesh(whole(entry, "mesh"), object);
        }
        at_place(place_of(List::Nodes, node), [&] { read_node(node, object); });
        objects[node] = scene.add(std::move(object));
      }
    }
    return scene;
  }

 private:
  void read_mesh(size_t index, Object& object) {
    at_place(place_of(List::Meshes, index), [&] {
      const Json::array_t& primitives = items(document_[List::Meshes][index], "primitives");
      ImportedMesh& imported = file_->meshes[index];
      if (!imported.geometry) {
        context_.progress("Reading glTF",
                          static_cast<double>(meshes_read_++) / file_->meshes.size());
        JoinedPrimitives joined = read_primitives(primitives, reader_, context_);
        imported = {std::move(joined.mesh), std::move(joined.runs)};
        for (const Json& primitive : primitives) {
          imported.normal_map_uv_sets.push_back(normal_map_uv_set(document_, primitive));
        }
      }
      object.geometry = imported.geometry;
      reader_.allowance().claim(primitives.size() * sizeof(Material));
      for (const Json& primitive : primitives) object.materials.push_back(material_of(primitive));
    });
  }

  Material material_of(const Json& primitive) const {
    if (!has(primitive, "material")) return stand_in_material(primitive);
    const size_t index = whole(primitive, "material");
    Material material = file_->materials[index];
    material.origin = {file_, static_cast<int>(index)};
    return material;
  }

  void read_node(size_t node, Object& object) {
    const Json& entry = document_[List::Nodes][node];
    ImportedNode& imported = file_->nodes[node];
    imported = {true, name_of(node), hierarchy_.parent[node], hierarchy_.parent_from_node[node]};
    if (object.geometry) {
      imported.instances = read_instances(field(field(entry, instancing_path), "attributes"));
      if (has(entry, "skin")) place_by_skin(node, document_[List::Skins][whole(entry, "skin")]);
    }
    if (imported.parent != no_entry) {
      const Mat4& parent_offset = file_->nodes[imported.parent].node_from_object;
      imported.parent_from_object = inverse(parent_offset) * imported.parent_from_object;
    }
    object.name = imported.name;
    object.parent_from_object = imported.parent_from_object;
    object.instances = imported.instances;
    object.visible = is_visible(entry);
    object.origin = {file_, static_cast<int>(node)};
  }

  std::string name_of(size_t node) const {
    const Json& entry = document_[List::Nodes][node];
    std::string name = words(entry, "name");
    if (name.empty() && has(entry, "mesh")) {
      name = words(document_[List::Meshes][whole(entry, "mesh")], "name");
    }
    return name.empty() ? text("node{}", node) : name;
  }

  /// In the bind pose every joint places the mesh alike, so the first can speak for all.
  void place_by_skin(size_t node, const Json& skin) {
    const Json::array_t& joints = items(skin, "joints");
    if (joints.empty()) fail("its skin has no joints");
    ImportedNode& imported = file_->nodes[node];
    if (has(skin, "inverseBindMatrices")) {
      const std::vector<double> values = reader_.numbers(whole(skin, "inverseBindMatrices"), 16);
      if (values.size() < 16 * joints.size()) fail("its skin has fewer matrices than joints");
      for (int i = 0; i < 16; ++i) {
        if (i % 4 != 3) imported.first_joint_from_object[i / 4][i % 4] = values[i];
      }
    }
    const Mat4& world_from_node = hierarchy_.world_from_node[node];
    const Mat4 world_from_object =
        hierarchy_.world_from_node[whole(joints[0], "")] * imported.first_joint_from_object;
    if (!is_invertible(world_from_node) || !is_invertible(world_from_object)) return;
    imported.node_from_object = inverse(world_from_node) * world_from_object;
    imported.parent_from_object *= imported.node_from_object;
  }

  Buffer<Mat4> read_instances(const Json& attributes) {
    std::vector<Trs> copies;
    const auto read = [&]<class Vector>(std::string_view name, Vector Trs::* member) {
      if (!has(attributes, name)) return;
      const std::vector<double> values = reader_.numbers(whole(attributes, name), Vector::length());
      const size_t count = values.size() / Vector::length();
      if (!copies.empty() && count != copies.size()) {
        fail("its instances' {} has {} elements, and the others {}", name, count, copies.size());
      }
      reader_.allowance().claim(count * sizeof(Mat4));
      copies.resize(count);
      const double* value = values.data();
      for (Trs& copy : copies) {
        for (int i = 0; i < Vector::length(); ++i) (copy.*member)[i] = *value++;
      }
    };
    read("TRANSLATION", &Trs::translation);
    read("ROTATION", &Trs::rotation);
    read("SCALE", &Trs::scale);
    std::vector<Mat4> instances;
    instances.reserve(copies.size());
    for (const Trs& copy : copies) instances.push_back(copy.matrix());
    return instances;
  }

  std::shared_ptr<ImportedFile> file_;
  const Document& document_;
  Hierarchy hierarchy_;
  AccessorReader reader_;
  const Context& context_;
  size_t meshes_read_ = 0;
};

Scene read_scene(const std::shared_ptr<ImportedFile>& file, std::string name, Document document,
                 const Context& context) {
  file->name = std::move(name);
  file->document = std::move(document);
  return at_place(file->name, [&] {
    ensure_scene(file->document);
    read_materials(*file, context);
    return SceneReader(file, context).read();
  });
}

}  // namespace

std::shared_ptr<const ImportedFile> import_document(std::string name, Document document,
                                                    const Context& context) {
  const auto file = std::make_shared<ImportedFile>();
  read_scene(file, std::move(name), std::move(document), context);
  return file;
}

}  // namespace moulage::gltf

namespace moulage {

Scene read_gltf(const std::filesystem::path& path, const Context& context) {
  return gltf::read_scene(std::make_shared<gltf::ImportedFile>(), path.string(),
                          gltf::load_document(path, context), context);
}

bool hidden_by_gltf(const Object& object) {
  const gltf::ImportedFile* file = gltf::file_of(object.origin);
  return file && size_t(object.origin.index) < file->document[gltf::List::Nodes].size() &&
         !gltf::is_visible(file->document[gltf::List::Nodes][object.origin.index]);
}

}  // namespace moulage
