#include <algorithm>
#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/material_fields.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/relayout.h"
#include "moulage/remesh/decimate.h"
#include "moulage/unwrap/unwrap.h"

namespace moulage::ops {
namespace {

constexpr double default_ratio = 0.5;
constexpr int default_size = 2048;

/// The mesh that "object" names, or those in the group.
std::vector<ObjectId> named_meshes(const Step& step) {
  const ObjectId named = step.object(step.args["object"]);
  std::vector<ObjectId> ids =
      step.scene[named].geometry ? std::vector{named} : step.scene.subtree(named);
  std::erase_if(ids, [&](ObjectId id) {
    return !step.scene[id].geometry || step.scene[id].geometry.mesh(step.context).corners.empty();
  });
  if (ids.empty()) fail("\"{}\" has no faces", step.scene[named].name);
  return ids;
}

/// The decimated shape, and then each level of detail.
std::vector<Geometry> levels_of(const Step& step, ObjectId id, double ratio,
                                const Context& context) {
  const Geometry& geometry = step.scene[id].geometry;
  const Mesh& mesh = geometry.mesh(context);
  DecimateSettings settings{.triangles = static_cast<size_t>(ratio * mesh.triangle_count() + 1e-6),
                            .lock_borders = step.args["lock_borders"].boolean()};
  if (step.args["error"]) {
    const Mat3 linear(step.scene.world_from_object(id));
    settings.error = step.args["error"].number() /
                     std::max({length(linear[0]), length(linear[1]), length(linear[2])});
  }
  std::vector<Geometry> levels{ratio < 1 ? decimate(mesh, settings, context) : geometry};
  const Mesh& first = levels[0].mesh(context);
  settings.error = infinity;
  for (int level = 1; level <= step.args["levels"].integer(); ++level) {
    settings.triangles = first.triangle_count() >> level;
    levels.emplace_back(decimate(first, settings, context.part("", 1, 1)));
  }
  return levels;
}

void decimate_meshes(Step& step) {
  const std::vector<ObjectId> ids = named_meshes(step);
  const auto count = [&] {
    double sum = 0;
    for (const ObjectId id : ids)
      sum += step.scene[id].geometry.mesh(step.context).triangle_count();
    return sum;
  };
  const double before = count();
  double ratio = step.args["error"] ? 0 : default_ratio;
  if (step.args["ratio"]) ratio = step.args["ratio"].number();
  if (step.args["triangles"]) ratio = step.args["triangles"].number() / before;
  if (ratio > 1 && step.args["levels"].integer() == 0) {
    step.context.warn(text("there are only {} triangles, so nothing was removed", before));
  }

  // Objects that share a shape go on sharing it, unless their scales give them different errors.
  const Scene source = step.scene;
  std::map<const void*, std::vector<Geometry>> done;
  for (size_t i = 0; i < ids.size(); ++i) {
    std::vector<Geometry>& levels = done[source[ids[i]].geometry.identity()];
    if (levels.empty() || step.args["error"]) {
      const double share = 1.0 / ids.size();
      levels = levels_of(step, ids[i], ratio,
                         step.context.part("Decimating", i * share, (i + 1) * share));
    }
    Object& object = step.scene.edit(ids[i]);
    if (ratio < 1) object.wires = {};
    object.geometry = levels[0];
    for (size_t level = 1; level < levels.size(); ++level) {
      Object copy = source[ids[i]];
      copy.name = text("{}_LOD{}", copy.name, level);
      step.require_free_name(copy.name);
      copy.geometry = levels[level];
      copy.wires = {};
      copy.canvas.reset();
      copy.visible = false;
      step.scene.add(std::move(copy));
    }
  }
  step.figures.insert(step.figures.end(), {{"source_triangles", before}, {"triangles", count()}});
}

void unwrap_mesh(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  const int uv_set = step.args["uv_set"].integer();
  UnwrapSettings settings{.seam_angle = step.args["seam_angle"].number()};
  const int largest = largest_texture(object);
  settings.size = step.args["size"] ? step.args["size"].integer() : std::max(largest, default_size);
  if (step.args["gutter"]) settings.gutter = step.args["gutter"].integer();

  Mesh mesh = object.geometry.mesh(step.context);
  if (uv_set > 0 && !mesh.find(attribute::uv_set(uv_set - 1))) {
    fail("\"{}\" has no UV set {}, so it cannot have set {}", object.name, uv_set - 1, uv_set);
  }
  for (const Material& material : object.materials) {
    for (const auto& [path, which] : gltf::texture_fields) {
      if (uv_set == 0 || !(material.*which) || (material.*which).uv_set != uv_set) continue;
      fail("the material \"{}\" has a texture on UV set {}; unwrap into another", material.name,
           uv_set);
    }
  }
  // Texels should be square in the world, however the object is scaled.
  const Mat3 linear(step.scene.world_from_object(step.mesh_object()));
  const Vec3 scale(length(linear[0]), length(linear[1]), length(linear[2]));
  Mesh scaled = mesh;
  for (Vec3& p : scaled.positions.edit()) p *= scale;
  Unwrapped atlas = unwrap(scaled, settings, step.context.part("Unwrapping", 0, 0.7));
  if (uv_set == 0) {
    atlas.mesh.positions = mesh.positions;
    mesh = std::move(atlas.mesh);
    redraw_textures(object, mesh, settings.size, step.context.part("Unwrapping", 0.7, 1));
    object.canvas.reset();
    if (largest > settings.size)
      step.context.warn(text("textures of {} texels were redrawn at {}", largest, settings.size));
  } else {
    mesh.set(
        {attribute::uv_set(uv_set), Domain::Corner, 2, atlas.mesh.find(attribute::uv)->values});
  }
  object.geometry = std::move(mesh);
  step.figures.insert(step.figures.end(), {{"charts", static_cast<double>(atlas.charts)},
                                           {"coverage", atlas.coverage},
                                           {"stretch", atlas.stretch},
                                           {"gutter", static_cast<double>(atlas.gutter)}});
}

}  // namespace

void add_low_poly_operations(std::vector<Operation>& all) {
  all.push_back({
      .name = "decimate",
      .help = "Reduces a mesh to fewer triangles, and keeps its borders, hard edges, materials, "
              "UVs and "
              "skin weights. By default it keeps half.",
      .fields =
          {
              Field::object("object", "The mesh, or a group whose meshes each keep the same share")
                  .required(),
              Field::integer("triangles", "The most to keep").between(1, 1e9),
              Field::number("ratio", "The share to keep, in place of a count").positive(1),
              Field::number("error", "Stops before the surface moves about this far")
                  .in("m")
                  .positive(),
              Field::boolean("lock_borders",
                             "Open borders keep every vertex, so that tiles still meet")
                  .or_else("false"),
              Field::integer(
                  "levels", "Adds hidden levels of detail, NAME_LOD1 and so on, each half the last")
                  .between(0, 8)
                  .or_else("0"),
          },
      .run = decimate_meshes,
      .check =
          [](const Value& args) {
            if (args["triangles"] && args["ratio"])
              fail("give \"triangles\" or \"ratio\", not both");
          },
      .adds_unnamed_objects = [](const Value& args) { return args["levels"].integer() > 0; },
  });
  all.push_back({
      .name = "unwrap",
      .help =
          "Gives a mesh new UVs, in few charts that fill a square texture. Its paint and textures "
          "are redrawn to match.",
      .fields =
          {
              Field::object("object", "The mesh").required(),
              Field::integer(
                  "size",
                  "The texture's side; by default 2048, or that of its largest texture if more")
                  .in("pixels")
                  .between(16, max_image_side),
              Field::integer(
                  "gutter",
                  "Empty texels around each chart; by default one for each 1024 of the size")
                  .in("pixels")
                  .between(0, 256),
              Field::number("seam_angle", "Every edge that bends by more than this is a seam")
                  .in("degrees")
                  .between(0, 180)
                  .or_else("180"),
              Field::integer(
                  "uv_set",
                  "The set to write; 1 adds a light map's, and leaves textures as they are")
                  .between(0, 7)
                  .or_else("0"),
          },
      .run = unwrap_mesh,
  });
}

}  // namespace moulage::ops
