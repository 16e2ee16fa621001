#include "moulage/ops/fabric/live_fabric.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/fabric/regions.h"
#include "moulage/ops/workbench.h"
#include "moulage/sculpt/detail.h"

namespace moulage::ops {
namespace {

constexpr double most_triangles = 4e6;

Mesh in_world(Mesh mesh, const Placement& placement) {
  for (Vec3& position : mesh.positions.edit()) position = placement.to_world(position);
  return mesh;
}

void remesh(Step& step, ObjectId object, const Placement& placement, double edge) {
  Mesh mesh = step.scene[object].geometry.mesh(step.context);
  const Mesh placed = in_world(mesh, placement);
  const double finer = mean_edge(placed) / edge, triangles = finer * finer * mesh.triangle_count();
  if (triangles > most_triangles) {
    fail(
        "an edge_length of {} would make {:.0f} triangles, and cloth may have {:.0f}; give a "
        "longer one",
        edge, triangles, most_triangles);
  }
  // The mask marks pins here, so it is carried along and protects nothing.
  constexpr std::string_view mask = "_PINS";
  if (!mesh.mask.empty()) {
    mesh.set({std::string(mask), Domain::Vertex, 1,
              std::vector<float>(mesh.mask.begin(), mesh.mask.end())});
  }
  mesh.mask = {};
  mesh.hidden = {};
  const Vec3 center = mesh.bounds().center();
  step.scene.edit(object).geometry = std::move(mesh);
  step.workbench.edit(step.scene, object, step.context, [&](LiveSurface& surface) {
    sculpt::apply_detail(surface, placement, {&center, 1}, 2 * length(placed.bounds().size()),
                         1.5 * edge, step.context);
  });
  mesh = step.scene[object].geometry.mesh(step.context);
  if (const Attribute* carried = mesh.find(mask)) {
    mesh.mask = std::vector<double>(carried->values.begin(), carried->values.end());
    mesh.erase(mask);
  }
  step.scene.edit(object).geometry = std::move(mesh);
}

}  // namespace

LiveFabric::LiveFabric(Step& step)
    : step_(step),
      fps_(step.args["fps"].number()),
      fabric_(read_fabric(step.args["fabric"])),
      surroundings_(read_surroundings(step.args)) {
  const Value& args = step.args;
  std::vector<Value> cloths = args["with"].items();
  cloths.insert(cloths.begin(), args);
  cloth::FabricSetup setup{.surroundings = surroundings_,
                           .velocity = args["velocity"].vec3(),
                           .self_collision = args["self_collision"].boolean(),
                           .fps = fps_,
                           .substeps = args["substeps"] ? args["substeps"].integer() : 0};
  double edge = infinity, thickness = infinity;
  for (const Value& each : cloths) {
    const Step own{each, step.scene, step.workbench, step.context};
    const cloth::Piece& piece = setup.pieces.emplace_back(add_piece(each, own.mesh_object()));
    edge = std::min(edge, mean_edge(piece.mesh));
    thickness = std::min(thickness, piece.fabric.thickness);
  }
  stage_.emplace(step, objects_, edge, std::max(thickness / 4, edge / 40));
  for (size_t i = 0; i < cloths.size(); ++i) add_pins(cloths[i]["pins"], i, setup.pieces[i].mesh);
  for (const Value& seam : args["sew"].items()) add_seam(seam, setup);
  setup.pins.assign(pins_.begin(), pins_.end());
  setup.obstacles = stage_->obstacles();
  cloth_.emplace(setup, step.context);

  const double settle = args["settle"] ? args["settle"].number() : stage_->has_animation() ? 1 : 0;
  const double frames = std::ceil(settle * fps_ - 1e-9);
  for (int frame = 1; frame <= frames; ++frame) {
    step.context.progress("Settling cloth", frame / frames);
    const double share = std::min(1.0, 1.5 * frame / frames);
    stage_->drive(*cloth_, 0, share * share * (3 - 2 * share));
    cloth_->step(step.context);
  }
}

cloth::Piece LiveFabric::add_piece(const Value& args, ObjectId object) {
  const std::string name = step_.scene[object].name;
  if (std::ranges::count(objects_, object) > 0) fail("\"{}\" is given twice", name);
  Piece piece{placement_of(step_.scene, object), step_.scene[object].geometry.mesh(step_.context)};
  if (piece.rest.face_count() == 0) fail("\"{}\" has no faces, and cloth is made of faces", name);
  Mesh placed = in_world(piece.rest, piece.placement);
  piece.original = placed.positions;
  if (const Value edge = step_.args["edge_length"]) {
    remesh(step_, object, piece.placement, edge.number());
    piece.rest = step_.scene[object].geometry.mesh(step_.context);
    placed = in_world(piece.rest, piece.placement);
  }
  if (!pieces_.empty()) piece.first = pieces_.back().first + pieces_.back().rest.vertex_count();
  bounds_.add(placed.bounds());
  objects_.push_back(object);
  pieces_.push_back(std::move(piece));
  return {std::move(placed), read_fabric(args["fabric"], fabric_),
          args["warp"] ? std::optional(args["warp"].vec3()) : std::nullopt};
}

void LiveFabric::add_pins(const Value& given, size_t piece, const Mesh& mesh) {
  if (!given) return;
  for (const Value& item : given.is_list() ? given.items() : std::vector{given}) {
    std::vector<uint32_t> vertices = ClothMesh{mesh, pieces_[piece].original}.select(item, "pin");
    std::vector<Vec3> places;
    for (uint32_t& vertex : vertices) {
      places.push_back(mesh.positions[vertex]);
      pins_.insert(vertex += pieces_[piece].first);
    }
    if (!item.is_number()) stage_->attach(step_, item, vertices, places);
  }
}

void LiveFabric::add_seam(const Value& seam, cloth::FabricSetup& setup) const {
  std::vector<uint32_t> vertices[2];
  std::vector<Vec3> places[2];
  bool listed = true;
  for (const size_t side : {0, 1}) {
    const Value given = seam[side == 0 ? "from" : "to"];
    size_t piece = 0;
    if (!given.is_list() && given["object"]) {
      const ObjectId object =
          Step{given, step_.scene, step_.workbench, step_.context}.mesh_object();
      piece = std::ranges::find(objects_, object) - objects_.begin();
      if (piece == objects_.size()) {
        fail(R"("{}" is sewn but not simulated; list it in "with")", step_.scene[object].name);
      }
    }
    listed = listed && (given.is_list() || given["vertices"]);
    const Mesh& mesh = setup.pieces[piece].mesh;
    for (const uint32_t vertex :
         ClothMesh{mesh, pieces_[piece].original}.seam(given, step_.context)) {
      vertices[side].push_back(pieces_[piece].first + vertex);
      places[side].push_back(mesh.positions[vertex]);
    }
  }
  for (const auto& [from, to] : match_seams(places[0], places[1], listed)) {
    setup.stitches.push_back({vertices[0][from], vertices[1][to]});
  }
}

void LiveFabric::apply(const Value& event) {
  if (event["fabric"]) {
    const cloth::Fabric changed = read_fabric(event["fabric"], fabric_);
    cloth_->set_fabric(0, changed);
    fabric_ = changed;
  }
  cloth_->set_surroundings(surroundings_ = read_surroundings(event, surroundings_));
  if (event["pin"] || event["unpin"]) {
    std::set<uint32_t> pins = pins_;
    for (const Value& vertex : event["pin"].items()) pins.insert(vertex.integer());
    for (const Value& vertex : event["unpin"].items()) {
      pins.erase(vertex.integer());
      stage_->detach(vertex.integer());
    }
    cloth_->set_pins(std::vector(pins.begin(), pins.end()));
    pins_ = std::move(pins);
  }
  if (const Value pull = event["pull"]) cloth_->pull(pull["vertex"].integer(), pull["to"].vec3());
}

void LiveFabric::step(const Context& context) {
  stage_->drive(*cloth_, ++frames_ / fps_, 1);
  cloth_->step(context);
}

void LiveFabric::show(Scene& scene, std::span<const Vec3> positions) const {
  for (size_t i = 0; i < pieces_.size(); ++i) {
    const auto& [placement, rest, original, first] = pieces_[i];
    std::vector<Vec3> own(rest.vertex_count());
    for (size_t k = 0; k < own.size(); ++k) own[k] = placement.to_object(positions[first + k]);
    Object& object = scene.edit(objects_[i]);
    object.geometry = moved(rest, std::move(own), step_.context);
    object.wires = {};
  }
}

}  // namespace moulage::ops
