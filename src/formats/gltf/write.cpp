#include "moulage/formats/gltf/write.h"

#include <algorithm>
#include <tuple>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/read_material.h"
#include "moulage/formats/gltf/write_clip.h"
#include "moulage/formats/gltf/write_material.h"
#include "moulage/formats/gltf/write_mesh.h"
#include "moulage/formats/gltf/write_nodes.h"

namespace moulage::gltf {
namespace {

/// An object with geometry, on its way into the file.
struct Shape {
  ObjectId id = no_object;
  std::vector<Material> materials;
  std::vector<size_t> material_indices;
  const ImportedMesh* imported = nullptr;
  size_t stored = no_entry;  ///< The mesh that it was read from
};

std::vector<const ImportedFile*> files_of(const Scene& scene, std::span<const Shape> shapes) {
  std::vector<const ImportedFile*> files;
  const auto note = [&](const Origin& origin) {
    const ImportedFile* file = file_of(origin);
    if (file && std::ranges::find(files, file) == files.end()) files.push_back(file);
  };
  for (const ObjectId id : scene.objects()) note(scene[id].origin);
  for (const Shape& shape : shapes) {
    for (const Material& material : shape.materials) note(material.origin);
  }
  return files;
}

void find_stored_mesh(Shape& shape, const Origin& origin, const MergedFiles& merged) {
  const ImportedFile* file = file_of(origin);
  const size_t mesh =
      file ? whole(file->document[List::Nodes][origin.index], "mesh", no_entry) : no_entry;
  if (mesh == no_entry) return;
  shape.imported = &file->meshes[mesh];
  shape.stored = merged.index_of(*file, List::Meshes, mesh);
  shape.materials.resize(std::max(shape.materials.size(), shape.imported->runs.size()));
}

void assign_materials(MergedFiles& merged, std::span<Shape> shapes, const Context& context) {
  std::vector<const Material*> materials;
  std::vector<size_t*> indices;
  for (Shape& shape : shapes) {
    static const Json none;
    const Json::array_t& stored =
        items(shape.imported ? merged.document[List::Meshes][shape.stored] : none, "primitives");
    shape.material_indices.assign(shape.materials.size(), no_entry);
    for (size_t slot = 0; slot < shape.materials.size(); ++slot) {
      const bool still_has_none = slot < stored.size() && !has(stored[slot], "material") &&
                                  shape.materials[slot] == stand_in_material(stored[slot]);
      if (still_has_none) continue;
      materials.push_back(&shape.materials[slot]);
      indices.push_back(&shape.material_indices[slot]);
    }
  }
  const std::vector<size_t> written = write_materials(merged, materials, context);
  for (size_t i = 0; i < written.size(); ++i) *indices[i] = written[i];
}

/// Where to measure a mesh's positions from, so that 32 bits keep its shape: its middle if that is
/// far out for its size, and otherwise zero.
Vec3 local_origin(const Mesh& mesh) {
  constexpr double far = 256;  // Leaves 16 of a float's 24 bits for the shape.
  const Box box = mesh.bounds();
  if (box.empty() || length(box.center()) <= far * length(box.size())) return Vec3(0);
  const auto is_float = [](const Vec3& p) { return Vec3(Vec3f(p)) == p; };
  return std::ranges::all_of(mesh.positions, is_float) ? Vec3(0) : box.center();
}

/// The meshes of nodes outside the default scene, which no edit may reach.
std::set<size_t> meshes_of_other_scenes(const MergedFiles& merged) {
  std::set<size_t> meshes;
  for (const ImportedFile* file : merged.files()) {
    for (size_t node = 0; node < file->nodes.size(); ++node) {
      const Json& entry = file->document[List::Nodes][node];
      if (file->nodes[node].is_object || !has(entry, "mesh")) continue;
      meshes.insert(merged.index_of(*file, List::Meshes, whole(entry, "mesh")));
    }
  }
  return meshes;
}

/// Writes each distinct mesh once, and fills in the contents of the objects that show it.
void write_meshes(MergedFiles& merged, const Scene& scene, std::span<const Shape> shapes,
                  std::span<NodeContent> contents, const WriteOptions& options,
                  const Context& context) {
  Document& document = merged.document;
  std::map<std::tuple<const void*, size_t, std::vector<size_t>, bool>, NodeContent> written;
  std::vector<Version> versions;
  for (const Shape& shape : shapes) {
    const Object& object = scene[shape.id];
    const bool may_shift = !file_of(object.origin) && object.instances.empty();
    const auto [known, is_new] = written.try_emplace(
        {object.geometry.identity(), shape.stored, shape.material_indices, may_shift});
    NodeContent& content = known->second;
    if (is_new) {
      context.progress("Preparing glTF",
                       static_cast<double>(&shape - shapes.data()) / shapes.size());
      MeshToWrite job{object.name, object.geometry.mesh(context), shape.material_indices,
                      shape.imported,
                      shape.imported ? document[List::Meshes][shape.stored] : Json()};
      if (may_shift) content.mesh_origin = local_origin(job.mesh);
      if (content.mesh_origin != Vec3(0)) {
        for (Vec3& position : job.mesh.positions.edit()) position -= content.mesh_origin;
      }
      Json entry = at_place(text("\"{}\"", object.name),
                            [&] { return write_mesh(document, job, options, context); });
      const size_t targets = target_count(job.stored);
      content.lost_morphs = targets != 0 && targets != target_count(entry);
      content.mesh = versions.size();
      versions.push_back({shape.stored, std::move(entry)});
    }
    contents[shape.id] = content;
  }
  const std::vector<size_t> placed =
      place_versions(document, List::Meshes, std::move(versions), meshes_of_other_scenes(merged));
  for (const Shape& shape : shapes) contents[shape.id].mesh = placed[contents[shape.id].mesh];
}

Document document_of(const Scene& scene, const WriteOptions& options, const Context& context) {
  const std::vector<ObjectId> objects = scene.objects();
  std::vector<Shape> shapes;
  for (const ObjectId id : objects) {
    if (scene[id].geometry) shapes.push_back({id, final_materials(scene[id], context)});
  }
  MergedFiles merged(files_of(scene, shapes), context);
  Sweeper sweeper(merged.document);
  for (Shape& shape : shapes) find_stored_mesh(shape, scene[shape.id].origin, merged);
  assign_materials(merged, shapes, context);

  std::vector<NodeContent> contents(objects.empty() ? 0 : objects.back() + 1);
  write_meshes(merged, scene, shapes, contents, options, context);
  for (const ObjectId id : objects) {
    const size_t node = merged.index_of(List::Nodes, scene[id].origin);
    if (node == no_entry || scene[id].geometry) continue;
    const size_t mesh = whole(merged.document[List::Nodes][node], "mesh", no_entry);
    contents[id].lost_morphs =
        mesh != no_entry && target_count(merged.document[List::Meshes][mesh]) != 0;
  }
  const std::vector<size_t> nodes = write_nodes(merged, scene, contents, sweeper, context);
  if (options.clip) write_clip(merged.document, nodes, *options.clip);
  sweeper.sweep(merged.document, context);
  return std::move(merged.document);
}

}  // namespace
}  // namespace moulage::gltf

namespace moulage {

void write_gltf(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                const Context& context) {
  gltf::save_document(
      at_place(path.string(), [&] { return gltf::document_of(scene, options, context); }), path,
      context);
}

}  // namespace moulage
