#include "moulage/tools/draping.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/fabric/fields.h"

namespace moulage::tools {
namespace {

/// The farthest that a hand takes a point in one frame, as a share of the cloth's size.
constexpr double longest_pull = 0.03;
/// Beyond this a frame takes seconds, and the window would seem to hang.
constexpr size_t most_live_triangles = 140'000;

std::string numbers_json(std::span<const uint32_t> numbers) {
  std::vector<std::string> items;
  items.reserve(numbers.size());
  for (const uint32_t number : numbers) items.push_back(std::to_string(number));
  return json_list(items);
}

std::vector<uint32_t> without(std::vector<uint32_t> all, std::vector<uint32_t> others) {
  std::ranges::sort(others);
  std::erase_if(all, [&](uint32_t one) { return std::ranges::binary_search(others, one); });
  return all;
}

Settings figures_of(const std::string& preset) {
  const cloth::Fabric fabric =
      std::ranges::find(cloth::fabric_presets(), preset, &cloth::FabricPreset::name)->fabric;
  return {{"preset", preset},
          {"density", fabric.density},
          {"bending", fabric.bending},
          {"thickness", fabric.thickness},
          {"friction", fabric.friction},
          {"shear", fabric.shear}};
}

}  // namespace

Settings Draping::fabric_settings() {
  Settings settings = figures_of("cotton");
  settings.insert({{"drag", 1.0}, {"speed", 0.0}, {"self_collision", true}});
  return settings;
}

Record Draping::fabric_fields() const {
  Record fabric;
  for (const auto& [name, usual] : figures_of(std::get<std::string>(settings_.at("preset")))) {
    if (name == "preset" || settings_.at(name) != usual) fabric.set(name, settings_.at(name));
  }
  return Record()
      .set_json("fabric", fabric.json())
      .set("drag", settings_.at("drag"))
      .set("wind", settings_.at("speed"));
}

ObjectId Draping::object() const {
  return fabric_ ? mesh_ : springs_ ? springs_->object() : no_object;
}

double Draping::seconds() const {
  return fabric_ ? fabric_->seconds() : springs_ ? springs_->cloth().seconds() : 0;
}

std::vector<Vec3> Draping::positions() const {
  return fabric_ ? fabric_->cloth().positions() : springs_->cloth().positions();
}

void Draping::show() { fabric_ ? fabric_->show() : springs_->show(); }

void Draping::begin(Document& document, ObjectId mesh) {
  keep();
  const Object& object = document.scene()[mesh];
  if (!object.geometry)
    fail("\"{}\" is a group; select a mesh to drape, or add a cloth", object.name);
  const Mesh& shape = object.geometry.mesh(document.context());
  if (shape.triangle_count() > most_live_triangles) {
    fail("\"{}\" has {} triangles, and live cloth may have {}; decimate it, or use a recipe",
         object.name, shape.triangle_count(), most_live_triangles);
  }

  if (mesh != mesh_ || shape.vertex_count() != vertices_) pins_.clear();
  document_ = &document;
  mesh_ = mesh;
  vertices_ = shape.vertex_count();
  file_.clear();
  open();
}

void Draping::begin(Document& document, const std::filesystem::path& classic_scene) {
  keep();
  const ops::ClassicScene classic = ops::read_classic_scene(classic_scene);
  const cloth::SpringSettings& read = classic.settings;
  settings_ = {{"density", read.density},          {"ks", read.ks},
               {"damping", read.damping},          {"enable_structural", read.structural},
               {"enable_shearing", read.shearing}, {"enable_bending", read.bending}};
  columns_ = classic.grid.columns;
  pins_.clear();
  for (const auto [column, row] : read.pinned) pins_.push_back(row * columns_ + column);
  document_ = &document;
  mesh_ = no_object;
  file_ = classic_scene;
  open();
}

void Draping::open() {
  try {
    if (is_classic()) {
      step_ = step_of("cloth.springs");
      step_.set("name", document_->free_name("Cloth")).set("scene", file_.string());
      step_.set(settings_).set_json("pinned", grid_json(pins_));
      springs_ = std::make_unique<ops::LiveCloth>(document_->begin("Drape", step_.json()));
    } else {
      step_ = document_->step_on(mesh_, "cloth.simulate").set(fabric_fields());
      step_.set("self_collision", settings_.at("self_collision"));
      step_.set_json("colliders", colliders_json()).set_json("pins", numbers_json(pins_));
      fabric_ = std::make_unique<ops::LiveFabric>(document_->begin("Drape", step_.json()));
    }
    show();
  } catch (...) {
    close();
    throw;
  }
}

void Draping::close() {
  fabric_.reset();
  springs_.reset();
  hold_.reset();
  events_.clear();
  playing = false;
  document_->cancel();
}

void Draping::keep() {
  if (object() == no_object) return;
  if (is_classic() || seconds() > 0) {
    document_->commit(
        step_.set("seconds", seconds()).set_json("events", json_list(events_)).json());
  }
  close();
  if (!is_classic()) return;
  file_.clear();
  pins_.clear();
  settings_ = fabric_settings();
}

void Draping::reset() {
  if (object() == no_object) return;
  close();
  open();
}

void Draping::record(Record event) {
  const int frame = fabric_ ? fabric_->frames() : springs_->cloth().frames();
  const std::string json = event.set("frame", static_cast<double>(frame)).json();
  static const ops::Field of_fabric = ops::fabric_event_field(),
                          of_springs = ops::LiveCloth::event_field();
  ops::Scope scope;
  const ops::Arguments arguments =
      ops::Arguments::parse(json, fabric_ ? of_fabric : of_springs, scope);
  fabric_ ? fabric_->apply(arguments.value()) : springs_->apply(arguments.value());
  events_.push_back(json);
}

void Draping::set(const std::string& name, const Setting& value) {
  const Settings before = settings_;
  if (name == "preset") {
    for (const auto& [figure, usual] : figures_of(std::get<std::string>(value)))
      settings_[figure] = usual;
  }
  settings_[name] = value;
  try {
    if (name == "self_collision") return reset();
    if (fabric_) record(fabric_fields());
    if (springs_) record(Record().set(name, value));
  } catch (...) {
    settings_ = before;
    throw;
  }
  if (springs_) show();
}

void Draping::set_pins(std::vector<uint32_t> pins) {
  if (pins == pins_) return;
  if (springs_) record(Record().set_json("pinned", grid_json(pins)));
  if (fabric_) {
    record(Record()
               .set_json("pin", numbers_json(without(pins, pins_)))
               .set_json("unpin", numbers_json(without(pins_, pins))));
  }
  pins_ = std::move(pins);
}

void Draping::step(int frames) {
  if (object() == no_object) return;
  try {
    for (; frames > 0; --frames) {
      const auto held = hold_ ? std::ranges::find(pins_, hold_->point) : pins_.end();
      if (held != pins_.end() && hold_->at != hold_->target) {
        const Vec3 way = hold_->target - hold_->at;
        const double most =
            longest_pull * (fabric_ ? fabric_->size() : std::sqrt(springs_->sheet().area));
        hold_->at = length(way) <= most ? hold_->target : hold_->at + normalized(way) * most;
        Record pull;
        pull.set(fabric_ ? "vertex" : "pin",
                 static_cast<double>(fabric_ ? *held : held - pins_.begin()));
        record(Record().set_json("pull", pull.set("to", hold_->at).json()));
      }
      fabric_ ? fabric_->step(document_->context()) : springs_->cloth().step(document_->context());
    }
  } catch (...) {
    reset();
    throw;
  }
  show();
}

std::string Draping::grid_json(std::span<const uint32_t> pins) const {
  std::vector<std::string> items;
  items.reserve(pins.size());
  for (const uint32_t pin : pins) items.push_back(text("[{}, {}]", pin % columns_, pin / columns_));
  return json_list(items);
}

std::string Draping::colliders_json() const {
  std::vector<std::string> colliders;
  const Scene& scene = document_->scene();
  // A collider takes in all that lies below it, and what lies below the cloth goes with the cloth.
  std::set<ObjectId> covered;
  for (const ObjectId id : scene.subtree(mesh_)) covered.insert(id);
  for (const ObjectId id : obstacles.objects ? scene.objects() : std::vector<ObjectId>()) {
    if (!scene[id].geometry || !scene.shown(id) || covered.contains(id)) continue;
    if (scene[id].geometry.mesh(document_->context()).corners.empty()) continue;
    for (const ObjectId below : scene.subtree(id)) covered.insert(below);
    colliders.push_back(Record().set("object", document_->reference(id)).json());
  }
  if (obstacles.floor)
    colliders.emplace_back(R"({"plane": {"point": [0, 0, 0], "normal": [0, 1, 0]}})");
  return json_list(colliders);
}

}  // namespace moulage::tools
