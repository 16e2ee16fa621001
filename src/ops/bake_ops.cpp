#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/ops/bake_outputs.h"
#include "moulage/ops/bake_parts.h"
#include "moulage/ops/baking.h"
#include "moulage/ops/gameready.h"

namespace moulage::ops {
namespace {

/// Where the cage has each corner of the low objects' triangles.
std::vector<Vec3> cage_corners(const Scene& scene, std::span<const ObjectId> cage_ids,
                               std::span<const ObjectId> low_ids, const Mesh& low,
                               const Context& context) {
  // A cage is cut into triangles as its low mesh is, whatever shape its faces have taken.
  size_t next = 0;
  const auto like_low = [&](const Mesh& cage, std::span<const Material>) {
    if (cage_ids.size() != low_ids.size()) return triangulated(cage);
    Mesh result = scene[low_ids[next++]].geometry.mesh(context);
    if (result.face_starts != cage.face_starts || result.corners.size() != cage.corners.size()) {
      return triangulated(cage);
    }
    std::vector<uint32_t> corners = triangle_corners(result);
    for (uint32_t& corner : corners) corner = cage.corners[corner];
    return Mesh{.positions = cage.positions, .corners = std::move(corners)};
  };
  const Mesh cage = cage_ids.empty() ? Mesh() : Assembly(scene, cage_ids, like_low, context).mesh;
  if (cage.corners.size() != low.corners.size()) {
    fail("the cage has {} triangles and the low mesh {}; a cage is a copy with its vertices moved",
         cage.triangle_count(), low.triangle_count());
  }
  std::vector<Vec3> corners;
  double offsets = 0;
  for (size_t corner = 0; corner < cage.corners.size(); ++corner) {
    corners.push_back(cage.positions[cage.corners[corner]]);
    offsets += distance(corners.back(), low.positions[low.corners[corner]]);
  }
  if (offsets / static_cast<double>(corners.size()) > 0.3 * length(low.bounds().size())) {
    fail("the cage does not line up with the low mesh, or its faces are in another order");
  }
  return corners;
}

void bake_maps(Step& step) {
  const Scene& scene = step.scene;
  const auto surfaces = [&](const char* field) {
    const Value name = step.args[field];
    return surfaces_under(scene, name ? step.object(name) : no_object, step.context);
  };
  const auto without = [](std::vector<ObjectId> ids, const std::vector<ObjectId>& others) {
    std::erase_if(ids, [&](ObjectId id) { return std::ranges::binary_search(others, id); });
    return ids;
  };
  // Where one is inside another, as a sculpt under its low mesh may be, the inner one counts.
  const std::vector<ObjectId> cage = step.args["cage"] ? surfaces("cage") : std::vector<ObjectId>();
  std::vector<ObjectId> high = without(surfaces("high"), cage),
                        low = without(surfaces("object"), cage);
  if (step.args["object"] && low == high)
    fail("the low mesh and the high mesh are the same object");
  if (step.args["object"] && std::ranges::includes(high, low)) high = without(high, low);
  low = without(low, high);
  if (high.empty()) fail("the high mesh has no faces to bake from");
  if (low.empty()) fail("the low mesh has no faces to bake onto");

  const BakeSource source(scene, high, step.context);
  const auto adjust = [&](const Assembly& target, bake::HighMesh& high_mesh,
                          bake::LowMesh& low_mesh) {
    if (step.args["cage"])
      low_mesh.cage = cage_corners(scene, cage, low, target.mesh, step.context);
    if (step.args["match_names"].boolean()) {
      match_parts_by_name(scene, source, target, high_mesh, low_mesh, step.context);
    }
  };
  bake_onto(step, source, low, bake_settings(step.args), adjust, step.context);
}

Field maps_field(Field::Words help) {
  return Field::list("maps", help, Field::choice("", "", map_names())).between(1);
}

Field size_field(Field::Words name, Field::Words help) {
  return Field::integer(name, help).in("pixels").between(4, max_image_side);
}

}  // namespace

void add_bake_operations(std::vector<Operation>& all) {
  all.push_back({
      .name = "bake",
      .help =
          "Bakes maps of a high mesh onto a low one that has UVs, and puts them in its materials. "
          "Its normals and tangents stay as they are.",
      .fields = with_bake_fields({
          Field::object("object", "The low mesh, or a group; by default all else that is shown"),
          Field::object("high", "The high mesh, or a group").required(),
          maps_field("The maps to bake").or_else(R"(["normal", "ao"])"),
          size_field("size", "The side of each map").or_else("2048"),
          size_field("ao_size", "The side of the ao map; by default the same"),
          Field::number("distance",
                        "Rays start this far outside, and take the first surface; by default the "
                        "distance is found place by place")
              .in("m")
              .positive(),
          Field::object("cage", "A swollen copy of the low mesh, from which rays start"),
          Field::boolean("match_names", "A part such as arm_low takes only from arm_high")
              .or_else("false"),
      }),
      .run = bake_maps,
      .check = check_bake_fields,
  });
  all.push_back({
      .name = "gameready",
      .help = "Decimates, unwraps and bakes in one step. Objects, materials and skin weights stay, "
              "and share one set of maps.",
      .fields = with_bake_fields({
          Field::object("object", "The mesh, or a group; by default all that is shown"),
          Field::new_object("name", "Makes a copy of this name, and hides the source"),
          Field::integer("triangles", "The most to keep").between(4, 1e8).or_else("10000"),
          Field::number("error", "Stops decimating before the surface moves this far")
              .in("m")
              .positive(),
          maps_field("The maps to bake; by default normal, ao, and those that its materials need"),
          size_field("size", "The side of each map").or_else("2048"),
          size_field("ao_size", "The side of the ao map; by default half of that"),
      }),
      .run = make_game_ready,
      .check =
          [](const Value& args) {
            if (args["name"] && !args["object"]) fail("\"name\" needs an \"object\" to copy");
            check_bake_fields(args);
          },
  });
}

}  // namespace moulage::ops
