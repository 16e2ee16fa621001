#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/texture_colors.h"
#include "moulage/remesh/extract.h"
#include "moulage/remesh/subdivide.h"
#include "moulage/remesh/symmetrize.h"
#include "moulage/remesh/voxel_remesh.h"

namespace moulage::ops {
namespace {

/// Without a voxel size, a remesh has about this many voxels along the diagonal of its bounds.
constexpr double default_resolution = 256;

void set_mesh(Step& step, Object& object, Mesh mesh) {
  step.figures.emplace_back("vertices", static_cast<double>(mesh.vertex_count()));
  step.figures.emplace_back("triangles", static_cast<double>(mesh.triangle_count()));
  object.geometry = std::move(mesh);
  object.wires = {};
}

/// The object's scale. Work in its own axes at that scale has the world's lengths, and keeps the
/// object's mirror planes.
Mat4 metres_from_object(const Scene& scene, ObjectId id) {
  const Mat3 linear(scene.world_from_object(id));
  if (determinant(linear) == 0) fail("\"{}\" is scaled to nothing", scene[id].name);
  return Pose{.scale = {length(linear[0]), length(linear[1]), length(linear[2])}}.matrix();
}

void subdivide(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  const Mesh& mesh = object.geometry.mesh(step.context);
  const std::string& scheme = step.args["scheme"].text();
  SubdivideOptions options{.levels = step.args["levels"].integer()};
  if (scheme == "flat") options.scheme = Subdivision::Flat;
  if (scheme == "loop" || (scheme == "auto" && mesh.triangle_count() == mesh.face_count())) {
    options.scheme = Subdivision::Loop;
  }
  set_mesh(step, object, subdivided(mesh, options, step.context));
}

void symmetrize(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  const SymmetrizeOptions options{step.args["axis"].text()[0] - 'x',
                                  step.args["side"].text() == "positive"};
  set_mesh(step, object, symmetrized(object.geometry.mesh(step.context), options, step.context));
}

void extract(Step& step) {
  const ObjectId id = step.mesh_object();
  const Mat4 scale = metres_from_object(step.scene, id);
  const ExtractOptions options{step.args["threshold"].number(), step.args["smoothing"].integer(),
                               step.args["offset"].number(), step.args["thickness"].number()};
  Object piece = step.scene[id];
  const Mesh source = transformed(piece.geometry.mesh(step.context), scale);
  set_mesh(step, piece, transformed(extract_masked(source, options, step.context), inverse(scale)));
  piece.canvas.reset();
  piece.visible = true;
  step.add(std::move(piece));
}

/// The meshes in "object" and "merge", or below them, once each.
std::vector<ObjectId> meshes_to_merge(const Step& step) {
  std::vector<Value> names = step.args["merge"].items();
  names.insert(names.begin(), step.args["object"]);
  std::vector<ObjectId> ids;
  for (const Value& name : names) {
    const ObjectId named = step.object(name);
    std::vector<ObjectId> meshes =
        step.scene[named].geometry ? std::vector{named} : step.scene.subtree(named);
    std::erase_if(meshes, [&](ObjectId id) { return !step.scene[id].geometry; });
    if (meshes.empty()) fail("\"{}\" is a group with no mesh in it", name.text());
    for (const ObjectId id : meshes) {
      if (std::ranges::count(ids, id) == 0) ids.push_back(id);
    }
  }
  return ids;
}

/// Moves the object's materials into a shared list, and returns its mesh with those slots.
Mesh with_shared_slots(const Object& object, std::vector<Material>& shared,
                       const Context& context) {
  std::vector<uint32_t> slots;
  for (const Material& material : final_materials(object, context)) {
    slots.push_back(std::ranges::find(shared, material) - shared.begin());
    if (slots.back() == shared.size()) shared.push_back(material);
  }
  Mesh mesh = object.geometry.mesh(context);
  if (shared.size() > 1 || !mesh.face_materials.empty()) {
    mesh.face_materials.edit().resize(mesh.face_count());
    for (uint32_t& slot : mesh.face_materials.edit()) slot = slots[slot];
  }
  return mesh;
}

void remesh(Step& step) {
  Scene& scene = step.scene;
  const std::vector<ObjectId> ids = meshes_to_merge(step);
  const Mat4 scale = metres_from_object(scene, ids[0]);
  const Mat4 metres_from_world = scale * inverse(scene.world_from_object(ids[0]));
  std::vector<Material> materials;
  std::vector<Mesh> parts;
  for (const ObjectId id : ids) {
    const Mesh mesh = with_shared_slots(scene[id], materials, step.context);
    const Mat4 placed = id == ids[0] ? scale : metres_from_world * scene.world_from_object(id);
    const bool one_copy = ids.size() == 1 || scene[id].instances.empty();
    for (const Mat4& instance : one_copy ? Buffer{Mat4(1)} : scene[id].instances) {
      parts.push_back(transformed(mesh, placed * instance));
    }
  }
  const Mesh source = triangulated(joined(parts));

  const Value size = step.args["voxel_size"];
  RemeshOptions options{size ? size.number() : length(source.bounds().size()) / default_resolution};
  const TextureColors colors(source, materials);
  if (colors) options.tint = std::cref(colors);
  Mesh result = transformed(voxel_remesh(source, options, step.context), inverse(scale));
  if (colors) step.context.warn("colour textures and paint became vertex colours");

  Object& object = scene.edit(ids[0]);
  step.figures.emplace_back("voxel_size", options.voxel_size);
  set_mesh(step, object, std::move(result));
  std::ranges::transform(materials, materials.begin(), without_textures);
  object.materials = std::move(materials);
  object.painting = {};
  object.canvas.reset();
  if (ids.size() > 1) object.instances = {};
  for (const ObjectId id : std::span(ids).subspan(1)) {
    if (scene.subtree(id).size() == 1) {
      scene.remove(id);
    } else {  // It stays as a group, for its children.
      scene.edit(id).geometry = {};
    }
  }
}

}  // namespace

void add_remesh_operations(std::vector<Operation>& all) {
  const Field object = Field::object("object", "The mesh").required();
  all.push_back(
      {"mesh.subdivide",
       "Splits every face, and keeps UVs, colours, skin weights, morph targets and the mask.",
       {object,
        Field::integer("levels", "Each makes four times the faces").between(1, 12).or_else("1"),
        Field::choice(
            "scheme",
            "auto is loop for triangles and catmull_clark otherwise; flat does not smooth",
            {"auto", "catmull_clark", "loop", "flat"})
            .or_else(R"("auto")")},
       subdivide});
  all.push_back(
      {"mesh.symmetrize",
       "Cuts a mesh at one of its own mirror planes, and welds one side to its mirror image.",
       {object,
        Field::choice("axis", "The axis across the mirror", {"x", "y", "z"}).or_else(R"("x")"),
        Field::choice("side", "The side that is kept", {"positive", "negative"})
            .or_else(R"("positive")")},
       symmetrize});
  all.push_back(
      {"mask.extract",
       "Copies the masked area to a new object with a smooth border, as the start of a garment.",
       {object, Field::new_object("name", "The new object's name").required(),
        Field::number("offset", "The gap between the surface and the piece").in("m").or_else("0"),
        Field::number("thickness", "Above 0, the piece is a closed shell")
            .in("m")
            .between(0)
            .or_else("0"),
        Field::number("threshold", "The mask's value at the border").between(0, 1).or_else("0.5"),
        Field::integer("smoothing", "Passes that smooth the border").between(0, 1000).or_else("4")},
       extract});
  all.push_back(
      {"mesh.remesh",
       "Remakes meshes as one closed, even surface of quads: overlaps merge and holes close. "
       "Colours, materials and the mask carry over, but UVs do not.",
       {Field::object("object", "The mesh, or a group whose meshes merge into its first")
            .required(),
        Field::list("merge", "Other objects that merge into it, and are removed",
                    Field::object("", "")),
        Field::number("voxel_size", "About the length of an edge; by default 1/256 of its diagonal")
            .in("m")
            .positive()},
       remesh});
}

}  // namespace moulage::ops
