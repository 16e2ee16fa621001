// The run. Settings are in draping_settings.cpp.
#include "moulage/tools/draping.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/fabric/live_fabric.h"
#include "moulage/ops/fabric/settings.h"
#include "moulage/ops/live.h"
#include "moulage/tools/cloth_steps.h"

namespace moulage::tools {
namespace {

/// The farthest that a hand takes a point in one frame, as a share of the cloth's size.
constexpr double longest_pull = 0.03;
/// Beyond this a frame takes seconds, and the window would seem to hang.
constexpr size_t most_live_triangles = 140'000;

std::vector<uint32_t> without(std::vector<uint32_t> all, std::vector<uint32_t> others) {
  std::ranges::sort(others);
  std::erase_if(all, [&](uint32_t one) { return std::ranges::binary_search(others, one); });
  return all;
}

}  // namespace

Draping::Draping() = default;
Draping::Draping(Draping&&) noexcept = default;
Draping& Draping::operator=(Draping&&) noexcept = default;
Draping::~Draping() = default;

ObjectId Draping::object() const {
  return springs_ ? springs_->object() : setup().pieces[0].object;
}

double Draping::seconds() const {
  return fabric_ ? fabric_->seconds() : springs_ ? springs_->cloth().seconds() : 0;
}

double Draping::fps() const { return springs_ ? springs_->settings().fps : setup().fps; }

std::vector<Vec3> Draping::positions() const {
  if (is_open()) return fabric_ ? fabric_->positions() : springs_->cloth().positions();
  std::vector<Vec3> all;
  for (const ClothSettings::Piece& piece : setup().pieces) {
    const Mat4 world_from_object = document_->scene().world_from_object(piece.object);
    for (const Vec3& position : piece.shape)
      all.push_back(transform_point(world_from_object, position));
  }
  return all;
}

void Draping::show() { fabric_ ? fabric_->show_in_pose() : springs_->show(); }

void Draping::aim(Document& document, ObjectId selection) {
  document_ = &document;
  selection_ = selection;
}

void Draping::begin(Document& document, const std::filesystem::path& classic_scene) {
  keep();
  const ops::ClassicScene classic = ops::read_classic_scene(classic_scene);
  const cloth::SpringSettings& read = classic.settings;
  spring_settings_ = {{"density", read.density},          {"ks", read.ks},
                      {"damping", read.damping},          {"enable_structural", read.structural},
                      {"enable_shearing", read.shearing}, {"enable_bending", read.bending}};
  columns_ = classic.grid.columns;
  spring_pins_.clear();
  for (const auto [column, row] : read.pinned) spring_pins_.push_back(row * columns_ + column);
  document_ = &document;
  file_ = classic_scene;
  start();
}

void Draping::start() {
  if (is_open()) return;
  if (!is_classic()) {
    if (object() == no_object) fail("select a mesh to drape, or add a cloth");
    size_t triangles = 0;
    for (const ClothSettings::Piece& piece : setup().pieces)
      triangles +=
          document_->scene()[piece.object].geometry.mesh(document_->context()).triangle_count();
    if (triangles > most_live_triangles) {
      fail("\"{}\" has {} triangles, and live cloth may have {}; remesh it with longer edges",
           document_->scene()[object()].name, triangles, most_live_triangles);
    }
    store("Cloth settings", true);
  }
  try {
    if (is_classic()) {
      step_ = step_of("cloth.springs");
      step_.set("name", document_->free_name("Cloth")).set("scene", file_.string());
      step_.set(spring_settings_).set_json("pinned", grid_json(spring_pins_));
      springs_ = std::make_unique<ops::LiveCloth>(document_->begin("Drape", step_.json()));
    } else {
      step_ = document_->step_on(object(), "cloth.simulate").set("use_settings", true);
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
  playing = was_pulled_ = false;
  document_->cancel();
}

void Draping::keep() {
  if (!is_classic() && (seconds() == 0 || moves_objects())) return rewind();
  if (fabric_) fabric_->show();
  if (is_open())
    document_->commit(
        step_.set("seconds", seconds()).set_json("events", json_list(events_)).json());
  close();
  file_.clear();
}

void Draping::rewind() {
  if (is_open()) close();
  is_classic() ? start() : store("Cloth settings");
}

bool Draping::can_reset() const {
  return is_open() ||
         std::ranges::any_of(setup().pieces, [](const auto& piece) { return !piece.rest.empty(); });
}

void Draping::reset() {
  const bool undrapes = !is_open() && can_reset();
  rewind();
  if (undrapes) document_->apply("Reset cloth", document_->step_on(object(), "cloth.reset").json());
}

ops::Figures Draping::write(const std::filesystem::path& path, const Record& picture) {
  if (!has_fabric()) fail("select a mesh to export its animation");
  Record step = document_->step_on(object(), "cloth.simulate").set("use_settings", true);
  const std::string extension = lowercase_extension(path);
  if (extension == ".glb" || extension == ".gltf") {
    step.set("animation", path.string());
    const double tolerance = std::get<double>(output.at("tolerance"));
    if (tolerance > 0) step.set("tolerance", tolerance / setup().unit);
  } else {
    step.set("frames",
             std::filesystem::path(path).replace_extension().string() + "_{frame}" + extension);
    step.set_json("picture", picture.json());
  }
  if (was_pulled_) {
    step.set("seconds", seconds()).set_json("events", json_list(events_));
    close();
  } else {
    step.set("seconds", settings().at("seconds"));
    rewind();
    store("Cloth settings", true);
  }
  ops::Figures figures = document_->preview("", step.json());
  document_->cancel();
  store("Cloth settings");
  return figures;
}

void Draping::record(Record event) {
  const int frame = fabric_ ? fabric_->frames() : springs_->cloth().frames();
  const std::string json = event.set("frame", static_cast<double>(frame)).json();
  static const ops::Field of_fabric = ops::fabric_event_field(),
                          of_springs = ops::LiveCloth::event_field();
  ops::Scope scope{.has_other_objects = true};
  const ops::Arguments arguments =
      ops::Arguments::parse(json, fabric_ ? of_fabric : of_springs, scope);
  fabric_ ? fabric_->apply(arguments.value()) : springs_->apply(arguments.value());
  events_.push_back(json);
}

std::vector<uint32_t> Draping::pins() const {
  return is_classic() ? spring_pins_ : ops::pinned_vertices(setup());
}

void Draping::set_pins(std::vector<uint32_t> pins, bool is_final) {
  if (object() == no_object) return;
  record_pins(std::move(pins), figure());
  if (is_final && !is_open()) store("Pins");
}

void Draping::record_pins(std::vector<uint32_t> wanted, ObjectId follow) {
  const std::vector<uint32_t> added = without(wanted, pins()), freed = without(pins(), wanted);
  if (added.empty() && freed.empty()) return;
  if (springs_) {
    record(Record().set_json("pinned", grid_json(wanted)));
    spring_pins_ = std::move(wanted);
    return;
  }
  if (fabric_) {
    Record event =
        Record().set_json("pin", vertices_json(added)).set_json("unpin", vertices_json(freed));
    record(follow == no_object ? event : event.set("follow", document_->reference(follow)));
  }
  ops::remove_pins(loaded().now, freed);
  ops::add_pins(loaded().now, added, follow);
}

void Draping::pull() {
  if (!hold_ || hold_->at == hold_->target) return;
  const std::vector<uint32_t> all = pins();
  const auto held = std::ranges::find(all, hold_->point);
  if (held == all.end()) return;
  const Vec3 way = hold_->target - hold_->at;
  const double most =
      longest_pull * (fabric_ ? fabric_->size() : std::sqrt(springs_->sheet().area));
  hold_->at = length(way) <= most ? hold_->target : hold_->at + normalized(way) * most;
  Record move;
  move.set(fabric_ ? "vertex" : "pin", static_cast<double>(fabric_ ? *held : held - all.begin()));
  record(Record().set_json("pull", move.set("to", hold_->at).json()));
  was_pulled_ = true;
}

void Draping::step(int frames) {
  if (object() == no_object) return;
  start();
  try {
    for (; frames > 0; --frames) {
      pull();
      fabric_ ? fabric_->step(document_->context()) : springs_->cloth().step(document_->context());
    }
  } catch (...) {
    rewind();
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

}  // namespace moulage::tools
