#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/settings.h"
#include "moulage/tools/cloth_steps.h"
#include "moulage/tools/draping.h"

namespace moulage::tools {
namespace {

using Collider = ClothSettings::Collider;
using Piece = ClothSettings::Piece;

constexpr double usual_seconds = 3;

bool has_piece(const ClothSettings& settings, ObjectId id) {
  return std::ranges::count(settings.pieces, id, &Piece::object) > 0;
}

/// The object whose settings say how that mesh is simulated.
ObjectId leader_of(const Scene& scene, ObjectId mesh) {
  if (scene[mesh].cloth && scene[mesh].cloth->pieces.size() > 1) return mesh;
  for (const ObjectId id : scene.objects()) {
    const Object& other = scene[id];
    if (id == mesh || !other.geometry || !other.cloth) continue;
    if (std::ranges::count(std::span(other.cloth->pieces).subspan(1), mesh, &Piece::object) > 0)
      return id;
  }
  return mesh;
}

/// Returns false for a setting that may change during a run.
bool set_between_runs(ClothSettings& setup, const std::string& name, const Setting& value) {
  if (name == "ground") {
    std::erase_if(setup.colliders, is_ground);
    if (std::get<bool>(value)) setup.colliders.push_back({Collider::Shape::Plane});
  } else if (name == "scenery" || name == "self_collision") {
    (name == "scenery" ? setup.scenery : setup.self_collision) = std::get<bool>(value);
  } else if (name == "unit" || name == "fps") {
    (name == "unit" ? setup.unit : setup.fps) = std::get<double>(value);
  } else if (name == "seconds" || name == "settle") {
    (name == "seconds" ? setup.seconds : setup.settle) = std::get<double>(value);
  } else if (name == "substeps") {
    setup.substeps = static_cast<int>(std::get<double>(value));
  } else if (name.starts_with("velocity_")) {
    setup.velocity[name.back() - 'x'] = std::get<double>(value);
  } else {
    return false;
  }
  return true;
}

/// Returns false for a setting that is not the fabric's.
bool set_fabric(ClothSettings::Fabric& fabric, const std::string& name, const Setting& value) {
  if (name == "preset") {
    fabric = {std::get<std::string>(value)};
    return true;
  }
  for (const ops::FabricFigure& figure : ops::fabric_figures()) {
    if (name != figure.name) continue;
    fabric.*figure.given = std::get<double>(value);
    return true;
  }
  return false;
}

/// Returns the event that does the same.
Record set_at_any_time(ClothSettings& setup, const std::string& name, const Settings& all) {
  const auto number = [&](const char* key) { return std::get<double>(all.at(key)); };
  if (set_fabric(setup.pieces[0].fabric, name, all.at(name)))
    return Record().set_json("fabric", fabric_json(setup.pieces[0].fabric));
  if (name == "drag" || name == "gusts") {
    return Record().set(name, (name == "drag" ? setup.drag : setup.gusts) = number(name.c_str()));
  }
  if (name.starts_with("gravity_")) {
    setup.gravity[name.back() - 'x'] = number(name.c_str());
    return Record().set("gravity", setup.gravity);
  }
  const double angle = number("heading") * pi / 180;
  setup.wind = -number("speed") * Vec3(std::sin(angle), 0, std::cos(angle));
  setup.wind.y = number("updraught");
  return Record().set("wind", setup.wind);
}

}  // namespace

bool is_ground(const Collider& collider) {
  return collider.shape == Collider::Shape::Plane && collider.point.y == 0 &&
         normalized(collider.normal) == Vec3(0, 1, 0) && collider.motion.empty();
}

Draping::Loaded& Draping::loaded() const {
  if (!document_ || is_open() ||
      (loaded_.serial == document_->serial() && loaded_.selection == selection_)) {
    return loaded_;
  }
  const Scene& scene = document_->settled_scene();
  ClothSettings settings;
  if (scene.contains(selection_) && scene[selection_].geometry) {
    const ObjectId leader = leader_of(scene, selection_);
    settings = ops::cloth_settings_of(scene, leader, document_->context());
    if (!scene[leader].cloth) {
      settings.pieces[0].fabric.preset = "cotton";
      settings.colliders = {{Collider::Shape::Plane}};
      settings.scenery = true;
    }
  }
  half_seam_.reset();
  return loaded_ = {document_->serial(), selection_, settings, settings};
}

const ClothSettings& Draping::setup() const { return loaded().now; }

void Draping::store(std::string label, bool even_if_none) {
  if (object() == no_object) return;
  const bool is_new = !document_->scene()[object()].cloth;
  try {
    const ClothFields now = cloth_fields(loaded().now, *document_);
    const ClothFields before = cloth_fields(loaded().before, *document_);
    if (now == before && !(is_new && even_if_none)) return;
    const ClothFields known = is_new ? cloth_fields({}, *document_) : before;
    Record step = document_->step_on(object(), "cloth.set");
    for (const auto& [name, json] : now) {
      if (!known.contains(name) || known.at(name) != json) step.set_json(name, json);
    }
    document_->apply(std::move(label), step.json());
  } catch (...) {
    loaded_ = {};
    throw;
  }
}

void Draping::change(std::string label, FunctionRef<void(ClothSettings&)> edit, bool is_final) {
  if (!has_fabric()) fail("select a mesh to drape, or add a cloth");
  if (is_open()) rewind();
  edit(loaded().now);
  if (is_final) store(std::move(label));
}

Settings Draping::settings() const {
  if (is_classic()) return spring_settings_;
  const ClothSettings& own = setup();
  const bool is_animated = std::ranges::any_of(
      own.colliders, [](const Collider& each) { return !each.animation.empty(); });
  const bool blows = own.wind.x != 0 || own.wind.z != 0;
  Settings all{{"preset", own.pieces[piece()].fabric.preset},
               {"speed", std::hypot(own.wind.x, own.wind.z)},
               {"updraught", own.wind.y},
               {"heading", blows ? std::atan2(0 - own.wind.x, -own.wind.z) * 180 / pi : heading_},
               {"gusts", own.gusts},
               {"drag", own.drag},
               {"scenery", own.scenery},
               {"self_collision", own.self_collision},
               {"unit", own.unit},
               {"seconds", own.seconds.value_or(usual_seconds)},
               {"settle", own.settle.value_or(is_animated ? 1 : 0)},
               {"substeps", 1.0 * own.substeps},
               {"fps", own.fps}};
  for (int axis = 0; axis < 3; ++axis) {
    all[std::string("gravity_") + "xyz"[axis]] = own.gravity[axis];
    all[std::string("velocity_") + "xyz"[axis]] = own.velocity[axis];
  }
  const cloth::Fabric fabric = ops::fabric_of(own, piece());
  for (const ops::FabricFigure& figure : ops::fabric_figures())
    all[figure.name] = fabric.*figure.value;
  return all;
}

void Draping::set(const std::string& name, const Setting& value, bool is_final) {
  if (object() == no_object) return;
  if (springs_) {
    record(Record().set(name, value));
    spring_settings_[name] = value;
    return show();
  }
  ClothSettings changed = setup();
  // An event changes only the first piece's fabric.
  if (set_between_runs(changed, name, value) ||
      (piece() > 0 && set_fabric(changed.pieces[piece()].fabric, name, value))) {
    return change("Cloth settings", [&](ClothSettings& own) { own = changed; }, is_final);
  }
  Settings all = settings();
  all[name] = value;
  heading_ = std::get<double>(all["heading"]);
  const Record event = set_at_any_time(changed, name, all);
  if (fabric_) record(event);
  loaded().now = std::move(changed);
  if (is_final && !is_open()) store("Cloth settings");
}

size_t Draping::piece() const {
  const std::vector<Piece>& pieces = setup().pieces;
  const auto found = std::ranges::find(pieces, selection_, &Piece::object);
  return found == pieces.end() ? 0 : found - pieces.begin();
}

void Draping::pin_mask() {
  std::vector<uint32_t> all = pins();
  const size_t before = all.size();
  uint32_t first = 0;
  for (const Piece& piece : has_fabric() ? setup().pieces : std::vector<Piece>()) {
    const Mesh& mesh = document_->scene()[piece.object].geometry.mesh(document_->context());
    for (uint32_t i = 0; i < mesh.mask.size(); ++i) {
      if (mesh.mask[i] >= 0.5) all.push_back(first + i);
    }
    first += mesh.vertex_count();
  }
  if (all.size() == before) fail("no vertex is masked; paint a mask in Sculpt first");
  set_pins(std::move(all));
}

ObjectId Draping::figure() const {
  if (is_classic()) return no_object;
  for (const Piece& piece : setup().pieces) {
    for (const ClothSettings::Pins& pins : piece.pins) {
      if (pins.follow != no_object) return pins.follow;
    }
  }
  for (const Collider& collider : setup().colliders) {
    if (!collider.animation.empty()) return collider.object;
  }
  return no_object;
}

void Draping::set_figure(ObjectId id) {
  const ObjectId before = figure();
  change("Cloth's figure", [&](ClothSettings& own) {
    if (own.pieces[0].pins.empty()) own.pieces[0].pins.emplace_back();
    for (Piece& piece : own.pieces) {
      for (ClothSettings::Pins& pins : piece.pins) pins.follow = id;
    }
    if (before != no_object && before != id)
      std::erase_if(own.colliders, [&](const Collider& each) { return each.object == before; });
    if (id != no_object && std::ranges::count(own.colliders, id, &Collider::object) == 0)
      own.colliders.push_back({.object = id});
  });
}

std::string Draping::animation() const {
  const auto found = std::ranges::find(setup().colliders, figure(), &Collider::object);
  return found == setup().colliders.end() ? std::string() : found->animation;
}

void Draping::set_animation(const std::string& name) {
  const ObjectId id = figure();
  if (id == no_object) fail("choose the figure that wears the cloth first");
  change("Cloth's animation", [&](ClothSettings& own) {
    const auto found = std::ranges::find(own.colliders, id, &Collider::object);
    (found != own.colliders.end() ? *found : own.colliders.emplace_back(Collider{.object = id}))
        .animation = name;
  });
}

bool Draping::moves_objects() const {
  return !is_classic() && std::ranges::any_of(setup().colliders, [](const Collider& each) {
    return !each.animation.empty() || (each.object != no_object && !each.motion.empty());
  });
}

bool Draping::includes(ObjectId id) const {
  return id != no_object && (is_classic() ? id == object() : has_piece(setup(), id));
}

uint32_t Draping::piece_for(ObjectId id, ClothSettings& settings) const {
  if (!has_piece(settings, id)) {
    settings.pieces.push_back(
        ops::cloth_settings_of(document_->scene(), id, document_->context()).pieces[0]);
    settings.pieces.back().fabric = {};
    std::erase_if(settings.colliders, [&](const Collider& each) { return each.object == id; });
  }
  return std::ranges::find(settings.pieces, id, &Piece::object) - settings.pieces.begin();
}

void Draping::set_included(ObjectId id, bool included) {
  if (id == object() || includes(id) == included) return;
  if (included) return change("Add to the cloth", [&](ClothSettings& own) { piece_for(id, own); });
  change("Take from the cloth", [&](ClothSettings& own) {
    std::vector<Piece> pieces = own.pieces;
    std::erase_if(pieces, [&](const Piece& piece) { return piece.object == id; });
    ops::replace_pieces(own, std::move(pieces));
  });
}

void Draping::remesh(double edge) {
  change("Cloth settings", [](ClothSettings& /*settings*/) {});
  store("Cloth settings", true);
  document_->apply(
      "Remesh cloth",
      document_->step_on(object(), "cloth.set").set("edge_length", edge / setup().unit).json());
}

}  // namespace moulage::tools
