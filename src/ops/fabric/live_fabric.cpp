#include "moulage/ops/fabric/live_fabric.h"

#include <algorithm>

#include "moulage/mesh/normals.h"
#include "moulage/ops/fabric/remeshing.h"
#include "moulage/ops/fabric/sceneless.h"
#include "moulage/ops/fabric/settings.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

ClothSettings settings_for(Step& step) {
  const ClothSettings stored = cloth_settings_of(step.scene, step.mesh_object(), step.context);
  if (step.args["use_settings"].boolean()) {
    ClothSettings settings = read_cloth_settings(step, stored);
    settings.seconds = stored.seconds;
    return settings;
  }
  const ClothSettings::Piece& own = stored.pieces[0];
  return read_cloth_settings(
      step, {.pieces = {{.object = own.object, .shape = own.shape, .rest = own.rest}}});
}

}  // namespace

LiveFabric::LiveFabric(Step& step)
    : step_(step), settings_(settings_for(step)), start_(step.scene) {
  cloth_.emplace(set_stage(), step.context);
  settle();
}

cloth::FabricSetup LiveFabric::set_stage() {
  cloth::FabricSetup setup = setup_of(settings_);
  double edge = infinity, thickness = infinity;
  std::vector<Vec3> places;
  for (const ClothSettings::Piece& given : settings_.pieces) {
    const Piece& piece = pieces_.emplace_back(placement_of(start_, given.object),
                                              start_[given.object].geometry.mesh(step_.context),
                                              static_cast<uint32_t>(places.size()));
    Mesh placed = in_world(piece.rest, piece.placement);
    places.insert(places.end(), placed.positions.begin(), placed.positions.end());
    bounds_.add(placed.bounds());
    edge = std::min(edge, mean_edge(placed));
    for (Vec3& position : placed.positions.edit()) position *= settings_.unit;
    const cloth::Fabric fabric = fabric_of(settings_, setup.pieces.size());
    validate(fabric);
    thickness = std::min(thickness, fabric.thickness / settings_.unit);
    setup.pieces.push_back({std::move(placed), fabric, given.warp});
  }
  stage_.emplace(start_, settings_, edge, std::max(thickness / 4, edge / 40), step_.context);
  for (size_t i = 0; i < pieces_.size(); ++i) {
    for (ClothSettings::Pins pins : settings_.pieces[i].pins) {
      std::vector<Vec3> held;
      for (uint32_t& vertex : pins.vertices.edit())
        held.push_back(places[vertex += pieces_[i].first]);
      stage_->attach(pins, held, {});
    }
  }
  setup.obstacles = stage_->obstacles();
  return setup;
}

void LiveFabric::settle() {
  const double seconds = settings_.settle.value_or(stage_->has_animation() ? 1 : 0);
  const double frames = std::ceil(seconds * settings_.fps - 1e-9);
  for (int frame = 1; frame <= frames; ++frame) {
    step_.context.progress("Settling cloth", frame / frames);
    const double share = std::min(1.0, 1.5 * frame / frames);
    stage_->drive(*cloth_, 0, share * share * (3 - 2 * share));
    cloth_->step(step_.context);
  }
}

void LiveFabric::apply(const Value& event) {
  change_conditions(event, settings_, *cloth_);
  if (event["pin"] || event["unpin"]) change_pins(event);
  if (const Value pull = event["pull"])
    cloth_->pull(pull["vertex"].integer(), pull["to"].vec3() * settings_.unit);
}

void LiveFabric::change_pins(const Value& event) {
  const ObjectId follow = event["follow"] ? step_.object(event["follow"]) : no_object;
  const std::vector<uint32_t> added = ops::change_pins(event, follow, settings_, *cloth_);
  for (const Value& vertex : event["unpin"].items()) stage_->detach(vertex.integer());
  const std::vector<Vec3> now = positions();
  std::vector<Vec3> places(added.size());
  for (size_t i = 0; i < added.size(); ++i) places[i] = now[added[i]];
  stage_->attach({added, follow}, places, seconds());
}

void LiveFabric::step(const Context& context) {
  stage_->drive(*cloth_, ++frames_ / settings_.fps, 1);
  cloth_->step(context);
}

std::vector<ObjectId> LiveFabric::objects() const {
  std::vector<ObjectId> ids(pieces_.size());
  std::ranges::transform(settings_.pieces, ids.begin(), &ClothSettings::Piece::object);
  return ids;
}

std::vector<Vec3> LiveFabric::positions() const {
  std::vector<Vec3> all = cloth_->positions();
  for (Vec3& position : all) position /= settings_.unit;
  return all;
}

Mesh LiveFabric::mesh_at(size_t piece, std::span<const Vec3> positions) const {
  const auto& [placement, rest, first] = pieces_[piece];
  std::vector<Vec3> own(rest.vertex_count());
  for (size_t k = 0; k < own.size(); ++k) own[k] = placement.to_object(positions[first + k]);
  return moved(rest, std::move(own), step_.context);
}

void LiveFabric::show() {
  const std::vector<Vec3> now = positions();
  auto kept = std::make_shared<ClothSettings>(settings_);
  step_.scene = start_;
  for (size_t i = 0; i < pieces_.size(); ++i) {
    ClothSettings::Piece& piece = kept->pieces[i];
    Mesh mesh = mesh_at(i, now);
    if (piece.rest.empty()) piece.rest = piece.shape;
    piece.shape = mesh.positions;
    Object& object = step_.scene.edit(piece.object);
    object.geometry = std::move(mesh);
    object.wires = {};
  }
  step_.scene.edit(settings_.pieces[0].object).cloth = std::move(kept);
}

void LiveFabric::show_in_pose() {
  if (!stage_->moves_after(0)) return show();
  step_.scene = stage_->deformed(scene_at(seconds(), positions()), seconds());
}

Scene LiveFabric::scene_at(double seconds, std::span<const Vec3> positions) const {
  Scene scene = start_;
  for (size_t i = 0; i < pieces_.size(); ++i) {
    const ObjectId id = settings_.pieces[i].object;
    scene.set_parent(id, no_object);
    Object& object = scene.edit(id);
    object.geometry = mesh_at(i, positions);
    object.wires = {};
    object.origin = {};
  }
  return stage_->posed(std::move(scene), seconds);
}

}  // namespace moulage::ops
