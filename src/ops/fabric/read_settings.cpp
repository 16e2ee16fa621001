#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/remeshing.h"
#include "moulage/ops/fabric/sceneless.h"
#include "moulage/ops/fabric/settings.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

using Collider = ClothSettings::Collider;
using Piece = ClothSettings::Piece;

void read_fabric(const Value& given, ClothSettings::Fabric& fabric) {
  if (const Value preset = given.is_text() ? given : given["preset"]) fabric = {preset.text()};
  for (const FabricFigure& figure : fabric_figures()) {
    if (given[figure.name]) fabric.*figure.given = given[figure.name].number();
  }
}

std::vector<ClothSettings::Key> read_motion(const Value& motion) {
  std::vector<ClothSettings::Key> keys;
  for (const Value& key : motion.items()) {
    if (!keys.empty() && key["time"].number() <= keys.back().time) {
      fail(R"(the keys of a "motion" must be in order of "time")");
    }
    keys.push_back({key["time"].number(), key["move"].vec3(), key["turn"].vec3()});
  }
  return keys;
}

Collider read_collider(const Value& given, FindObject find) {
  Collider collider;
  const Value shape = given["sphere"]    ? given["sphere"]
                      : given["capsule"] ? given["capsule"]
                                         : given["plane"];
  if (given["sphere"]) {
    collider = {.shape = Collider::Shape::Sphere, .point = shape["center"].vec3()};
  } else if (given["capsule"]) {
    collider = {.shape = Collider::Shape::Capsule,
                .point = shape["from"].vec3(),
                .end = shape["to"].vec3()};
  } else if (given["plane"]) {
    collider = {.shape = Collider::Shape::Plane,
                .point = shape["point"].vec3(),
                .normal = shape["normal"].vec3()};
  } else if (given["object"]) {
    collider.object = find(given["object"]);
  }
  if (shape["radius"]) collider.radius = shape["radius"].number();
  if (const Value name = given["animation"]) {
    if (shape) fail(R"(only an "object" has an "animation"; give a shape a "motion")");
    collider.animation = name.is_text() ? name.text() : std::to_string(name.integer());
  }
  if (const Value friction = shape["friction"] ? shape["friction"] : given["friction"])
    collider.friction = friction.number();
  collider.motion = read_motion(given["motion"]);
  return collider;
}

ObjectId mesh_named(const Step& step, const Value& record) {
  return Step{record, step.scene, step.workbench, step.context}.mesh_object();
}

void read_pieces(const Step& step, ClothSettings& settings) {
  std::vector<Piece> pieces{settings.pieces[0]};
  for (const Value& given : step.args["with"].items()) {
    const ObjectId object = mesh_named(step, given);
    if (std::ranges::count(pieces, object, &Piece::object) > 0)
      fail("\"{}\" is given twice", step.scene[object].name);
    Piece piece{.object = object,
                .shape = step.scene[object].geometry.mesh(step.context).positions};
    const auto old = std::ranges::find(settings.pieces, object, &Piece::object);
    if (old != settings.pieces.end()) piece.rest = old->rest;
    read_fabric(given["fabric"], piece.fabric);
    pieces.push_back(std::move(piece));
  }
  replace_pieces(settings, std::move(pieces));
}

std::vector<ClothSettings::Pins> read_pins(const Value& given, const ClothMesh& cloth,
                                           FindObject find) {
  std::vector<ClothSettings::Pins> groups;
  std::vector<uint32_t> single;
  for (const Value& item : given.is_list() ? given.items() : std::vector{given}) {
    std::vector<uint32_t> vertices = cloth.select(item, "pin");
    if (item.is_number()) {
      single.push_back(vertices[0]);
    } else {
      groups.push_back({std::move(vertices), item["follow"] ? find(item["follow"]) : no_object,
                        read_motion(item["motion"])});
    }
  }
  if (!single.empty()) groups.push_back({std::move(single)});
  return groups;
}

/// The fields that name vertices, which they do as the meshes were before any remeshing.
void read_regions(Step& step, ClothSettings& settings) {
  const auto placed = [&](ObjectId id) {
    return in_world(step.scene[id].geometry.mesh(step.context), placement_of(step.scene, id));
  };
  std::vector<ClothMesh> cloths;
  for (const Piece& piece : settings.pieces) {
    ClothMesh& cloth = cloths.emplace_back(placed(piece.object));
    if (cloth.mesh.face_count() == 0)
      fail("\"{}\" has no faces, and cloth is made of faces", step.scene[piece.object].name);
    cloth.original = cloth.mesh.positions;
    if (const Value edge = step.args["edge_length"]) {
      remesh_cloth(step, piece.object, edge.number());
      cloth.mesh = placed(piece.object);
    }
  }
  refit(settings, step.scene, step.context);

  std::vector<Value> records = step.args["with"].items();
  records.insert(records.begin(), step.args);
  const auto find = [&](const Value& name) { return step.object(name); };
  for (size_t i = 0; i < records.size(); ++i)
    read_piece(records[i], cloths[i], find, settings.pieces[i]);

  const auto piece_of = [&](const Value& side) -> uint32_t {
    const ObjectId object = mesh_named(step, side);
    const auto found = std::ranges::find(settings.pieces, object, &Piece::object);
    if (found != settings.pieces.end()) return found - settings.pieces.begin();
    fail(R"("{}" is sewn but not simulated; list it in "with")", step.scene[object].name);
  };
  if (step.args["sew"]) settings.seams.clear();
  for (const Value& seam : step.args["sew"].items())
    settings.seams.push_back(read_seam(seam, cloths, piece_of, step.context));
}

}  // namespace

void read_conditions(const Value& args, ClothSettings& settings) {
  read_fabric(args["fabric"], settings.pieces[0].fabric);
  if (args["gravity"]) settings.gravity = args["gravity"].vec3();
  if (args["drag"]) settings.drag = args["drag"].number();
  if (const Value wind = args["wind"])
    settings.wind = wind.is_list() ? wind.vec3() : Vec3(0, 0, 0 - wind.number());
  if (args["gusts"]) settings.gusts = args["gusts"].number();
}

void read_piece(const Value& record, const ClothMesh& cloth, FindObject find, Piece& piece) {
  if (const Value pins = record["pins"]) piece.pins = read_pins(pins, cloth, find);
  if (const Value warp = record["warp"])
    piece.warp = warp.is_list() ? std::optional(warp.vec3()) : std::nullopt;
}

ClothSettings::Seam read_seam(const Value& seam, std::span<const ClothMesh> cloths,
                              FunctionRef<uint32_t(const Value&)> piece_of,
                              const Context& context) {
  bool listed = true;
  const auto read_side = [&](const Value& given) {
    const uint32_t piece = !given.is_list() && given["object"] ? piece_of(given) : 0;
    listed = listed && (given.is_list() || given["vertices"]);
    return SeamSide{piece, cloths[piece].seam(given, context), cloths[piece].mesh.positions};
  };
  const SeamSide from = read_side(seam["from"]), to = read_side(seam["to"]);
  return make_seam(from, to, listed);
}

void read_run(const Value& args, FindObject find, ClothSettings& settings) {
  read_conditions(args, settings);
  if (args["colliders"]) settings.colliders.clear();
  for (const Value& collider : args["colliders"].items())
    settings.colliders.push_back(read_collider(collider, find));
  if (args["scenery"]) settings.scenery = args["scenery"].boolean();
  if (args["self_collision"]) settings.self_collision = args["self_collision"].boolean();
  if (args["velocity"]) settings.velocity = args["velocity"].vec3();
  if (args["unit"]) settings.unit = args["unit"].number();
  if (args["seconds"]) settings.seconds = args["seconds"].number();
  if (args["settle"]) settings.settle = args["settle"].number();
  if (args["fps"]) settings.fps = args["fps"].number();
  if (args["substeps"]) settings.substeps = args["substeps"].integer();
}

ClothSettings read_cloth_settings(Step& step, ClothSettings settings) {
  if (step.args["with"]) read_pieces(step, settings);
  read_regions(step, settings);
  read_run(step.args, [&](const Value& name) { return step.object(name); }, settings);
  return settings;
}

}  // namespace moulage::ops
