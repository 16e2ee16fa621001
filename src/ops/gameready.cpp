// All the objects are decimated and unwrapped as one mesh, so that triangles and texels go where
// they are needed. Each then gets its own faces back, by their material slots.
#include "moulage/ops/gameready.h"

#include <algorithm>
#include <map>

#include "moulage/bake/frames.h"
#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/ops/baking.h"
#include "moulage/ops/texture_colors.h"
#include "moulage/remesh/decimate.h"
#include "moulage/unwrap/unwrap.h"

namespace moulage::ops {
namespace {

/// The mesh without what the maps will hold, whose seams would cost triangles.
Mesh bare(Mesh mesh) {
  std::erase_if(mesh.attributes, [](const Attribute& each) {
    return each.name == attribute::normal || each.name == attribute::tangent ||
           each.name == attribute::color || each.name.starts_with("TEXCOORD_");
  });
  mesh.lines = {};
  mesh.mask = {};
  mesh.hidden = {};
  mesh.crease_angle = 180;
  return mesh;
}

/// The objects that the step works on. With "name", they are new copies.
std::vector<ObjectId> chosen_objects(Step& step) {
  Scene& scene = step.scene;
  ObjectId root = step.args["object"] ? step.object(step.args["object"]) : no_object;
  if (const Value name = step.args["name"]) {
    step.require_free_name(name.text());
    const Object original = scene[root];
    const ObjectId copy = scene.add(scene.only(root), original.parent).front();
    scene.edit(root).visible = false;
    root = copy;
    scene.edit(copy).name = name.text();
    scene.edit(copy).parent_from_object = original.parent_from_object;
    scene.edit(copy).visible = true;
  }
  std::vector<ObjectId> ids = surfaces_under(scene, root, step.context);
  if (ids.empty()) fail("there is no mesh with faces to make game-ready");
  return ids;
}

Material for_new_uvs(const Material& old, const Context& context) {
  Material material = without_textures(old);
  material.alpha_mode = old.alpha_mode;
  material.origin = old.origin;
  drop_textured_extensions(material, context);
  return material;
}

/// Gives each object its part of the low mesh, and returns those that have any.
std::vector<ObjectId> hand_out(Scene& scene, const Assembly& source, const Mesh& low,
                               const Context& context) {
  std::map<ObjectId, std::vector<uint32_t>> faces;
  std::map<ObjectId, uint32_t> first_slots;
  for (const Assembly::Piece& piece : source.pieces) first_slots[piece.object] = piece.first_slot;
  for (uint32_t face = 0; face < low.face_count(); ++face) {
    faces[source.owners[low.material_of(face)]].push_back(face);
  }
  std::vector<ObjectId> kept;
  for (const auto& [id, first_slot] : first_slots) {
    Mesh part = transformed(select_faces(low, faces[id]), inverse(scene.world_from_object(id)));
    for (uint32_t& slot : part.face_materials.edit()) slot -= first_slot;
    Object& object = scene.edit(id);
    const Mesh& before = object.geometry.mesh(context);
    std::erase_if(part.attributes, [&](const Attribute& each) {
      return each.name != attribute::normal && each.name != attribute::uv &&
             !before.find(each.name);
    });
    std::vector<Material> materials;
    for (size_t slot = first_slot; slot < source.owners.size() && source.owners[slot] == id;
         ++slot) {
      materials.push_back(for_new_uvs(source.materials[slot], context));
    }
    object = {.name = object.name,
              .parent = object.parent,
              .parent_from_object = object.parent_from_object,
              .visible = object.visible,
              .materials = std::move(materials),
              .origin = object.origin};
    if (part.corners.empty()) continue;
    object.geometry = std::move(part);
    kept.push_back(id);
  }
  return kept;
}

/// Each triangle's object, as its part. An object that was decimated away bakes onto any other.
std::vector<uint32_t> parts_by_object(const Assembly& assembly, std::span<const ObjectId> kept) {
  std::vector<uint32_t> parts;
  for (const Assembly::Piece& piece : assembly.pieces) {
    const bool is_kept = std::ranges::binary_search(kept, piece.object);
    parts.insert(parts.end(), piece.triangle_count, is_kept ? piece.object : no_index);
  }
  return parts;
}

}  // namespace

void make_game_ready(Step& step) {
  const Context& context = step.context;
  StageClock clock(step.figures);
  const BakeSource source(step.scene, chosen_objects(step), context);
  bake::Settings settings = bake_settings(step.args);
  settings.checks_alignment = false;  // However few the triangles, they are in the right place.
  if (!settings.occlusion_size) settings.occlusion_size = std::max(settings.size / 2, 4);
  for (const bake::Map map : source.material_maps()) {
    if (!step.args["maps"]) settings.maps.push_back(map);
    if (std::ranges::count(settings.maps, map) > 0) continue;
    context.warn(text("the source's {} is lost, since it is not among the maps",
                      map == bake::Map::Color      ? "colour"
                      : map == bake::Map::Emissive ? "glow"
                                                   : "roughness"));
  }

  DecimateSettings budget{.triangles = static_cast<size_t>(step.args["triangles"].integer())};
  if (step.args["error"]) budget.error = step.args["error"].number();
  const Mesh decimated = decimate(bare(source.mesh), budget, context.part("decimating", 0, 0.25));
  clock.finished("decimate");
  const Unwrapped atlas =
      unwrap(decimated, {.size = settings.size}, context.part("unwrapping", 0.25, 0.4));
  clock.finished("unwrap");
  const std::vector<ObjectId> kept =
      hand_out(step.scene, source, bake::with_normals_for_baking(atlas.mesh, context), context);

  const auto keep_objects_apart = [&](const Assembly& low, bake::HighMesh& high_mesh,
                                      bake::LowMesh& low_mesh) {
    if (kept.size() < 2) return;
    high_mesh.parts = parts_by_object(source, kept);
    low_mesh.parts = parts_by_object(low, kept);
  };
  bake_onto(step, source, kept, settings, keep_objects_apart, context.part("baking", 0.4, 1));
  step.figures.insert(step.figures.end(),
                      {{"source_triangles", static_cast<double>(source.mesh.triangle_count())},
                       {"triangles", static_cast<double>(decimated.triangle_count())},
                       {"charts", static_cast<double>(atlas.charts)},
                       {"stretch", atlas.stretch}});
}

}  // namespace moulage::ops
