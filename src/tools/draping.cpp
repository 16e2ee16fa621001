#include "moulage/tools/draping.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/classic_scene.h"

namespace moulage::tools {
namespace {

constexpr double pin_pixels = 11;
/// The farthest that a hand takes a point in one frame, as a share of the cloth's size.
constexpr double longest_pull = 0.03;

std::string pins_json(std::span<const cloth::GridPoint> pins) {
  std::vector<std::string> items;
  for (const auto [column, row] : pins) items.push_back(text("[{}, {}]", column, row));
  return json_list(items);
}

}  // namespace

class Draping::Touch final : public Gesture {
 public:
  Touch(Draping& draping, size_t point, const Navigator& view, Vec2 press)
      : draping_(draping),
        point_(point),
        view_(view),
        press_(press),
        pins_(draping.pins_),
        pin_(std::ranges::find(pins_, point, [&](auto pin) { return draping.index_of(pin); }) -
             pins_.begin()) {}

  void move_to(const Pointer& pointer) override {
    if (!draping_.live_) return;
    if (!draping_.hold_) {
      if (distance(pointer.position, press_) <= click_slack) return;
      start_ = draping_.live_->cloth().positions()[point_];
      if (pin_ == pins_.size()) draping_.set_pins(toggled());
      draping_.hold_ = {pin_, start_, start_};
      draping_.playing = true;
    }
    draping_.hold_->target =
        start_ + view_.point_under(pointer.position, start_) - view_.point_under(press_, start_);
  }
  void finish() override {
    if (draping_.hold_) {
      cancel();
    } else if (draping_.live_) {
      draping_.set_pins(toggled());
    }
  }
  void cancel() override {
    if (std::exchange(draping_.hold_, {})) draping_.set_pins(pins_);
  }

 private:
  [[nodiscard]] std::vector<cloth::GridPoint> toggled() const {
    std::vector<cloth::GridPoint> pins = pins_;
    const int columns = draping_.live_->sheet().columns, point = static_cast<int>(point_);
    if (pin_ < pins.size()) {
      pins.erase(pins.begin() + pin_);
    } else {
      pins.push_back({point % columns, point / columns});
    }
    return pins;
  }

  Draping& draping_;
  size_t point_;
  Navigator view_;
  Vec2 press_;
  std::vector<cloth::GridPoint> pins_;  ///< As they were at the press
  size_t pin_;                          ///< The point's place among them, or their count
  Vec3 start_{0};
};

Settings Draping::canvas_settings() {
  return {{"density", 15.0},         {"ks", 1500.0},
          {"damping", 0.3},          {"enable_structural", true},
          {"enable_shearing", true}, {"enable_bending", true}};
}

void Draping::begin(Document& document, ObjectId canvas) {
  keep();
  const Object& object = document.scene()[canvas];
  if (!object.canvas) fail("\"{}\" is not a canvas; add a cloth or a canvas to drape", object.name);
  if (is_classic()) settings_ = canvas_settings();
  if (canvas != canvas_ || object.canvas->segments != segments_) pins_.clear();
  document_ = &document;
  canvas_ = canvas;
  segments_ = object.canvas->segments;
  file_.clear();
  open();
}

void Draping::begin(Document& document, const std::filesystem::path& classic_scene) {
  keep();
  const cloth::SpringSettings read = ops::read_classic_scene(classic_scene).settings;
  settings_ = {{"density", read.density},          {"ks", read.ks},
               {"damping", read.damping},          {"enable_structural", read.structural},
               {"enable_shearing", read.shearing}, {"enable_bending", read.bending}};
  pins_ = read.pinned;
  document_ = &document;
  canvas_ = no_object;
  file_ = classic_scene;
  open();
}

void Draping::open() {
  if (is_classic()) {
    step_ = step_of("cloth.springs");
    step_.set("name", document_->free_name("Cloth")).set("scene", file_.string());
  } else {
    step_ = document_->step_on(canvas_, "cloth.springs").set_json("colliders", colliders_json());
  }
  step_.set(settings_).set_json("pinned", pins_json(pins_));
  try {
    live_ = std::make_unique<ops::LiveCloth>(document_->begin("Drape", step_.json()));
    live_->show();
  } catch (...) {
    close();
    throw;
  }
}

void Draping::close() {
  live_.reset();
  hold_.reset();
  events_.clear();
  playing = false;
  document_->cancel();
}

void Draping::keep() {
  if (!live_) return;
  if (is_classic() || seconds() > 0) {
    document_->commit(
        step_.set("seconds", seconds()).set_json("events", json_list(events_)).json());
  }
  close();
}

void Draping::reset() {
  if (!live_) return;
  close();
  open();
}

void Draping::record(Record event) {
  const std::string json = event.set("frame", static_cast<double>(live_->cloth().frames())).json();
  static const ops::Field form = ops::LiveCloth::event_field();
  ops::Scope scope;
  live_->apply(ops::Arguments::parse(json, form, scope).value());
  events_.push_back(json);
}

void Draping::set(const std::string& name, const Setting& value) {
  if (live_) {
    record(Record().set(name, value));
    live_->show();
  }
  settings_[name] = value;
}

void Draping::set_pins(std::vector<cloth::GridPoint> pins) {
  if (live_) record(Record().set_json("pinned", pins_json(pins)));
  pins_ = std::move(pins);
}

void Draping::step(int frames) {
  if (!live_) return;
  try {
    for (; frames > 0; --frames) {
      if (hold_ && hold_->at != hold_->target) {
        const Vec3 way = hold_->target - hold_->at;
        const double most = longest_pull * std::sqrt(live_->sheet().area);
        hold_->at = length(way) <= most ? hold_->target : hold_->at + normalized(way) * most;
        Record pull;
        pull.set("pin", static_cast<double>(hold_->pin)).set("to", hold_->at);
        record(Record().set_json("pull", pull.json()));
      }
      live_->cloth().step(document_->context());
    }
  } catch (...) {
    reset();
    throw;
  }
  live_->show();
}

size_t Draping::index_of(cloth::GridPoint pin) const {
  return pin.row * live_->sheet().columns + pin.column;
}

std::string Draping::colliders_json() const {
  std::vector<std::string> colliders;
  const Scene& scene = document_->scene();
  for (const ObjectId id : obstacles.balls ? scene.objects() : std::vector<ObjectId>()) {
    if (!scene[id].geometry || scene[id].canvas || !scene.shown(id)) continue;
    const Box own = document_->surface(id).tree().bounds();
    const Mat4 world = scene.world_from_object(id);
    const Vec3 reach =
        own.size() / 2.0 * Vec3(length(world[0]), length(world[1]), length(world[2]));
    const double radius = std::max({reach.x, reach.y, reach.z});
    if (!(std::min({reach.x, reach.y, reach.z}) > 0.7 * radius)) continue;
    // A box is as wide as it is tall too, but its corners reach far beyond the sphere.
    const Placement placement(world);
    const Vec3 center = placement.to_world(own.center());
    const auto reaches = [&](const Vec3& corner) {
      const auto hit = cast_ray(document_->surface(id), placement,
                                {placement.to_world(corner), center - placement.to_world(corner)});
      return hit && distance(hit->position, center) > 1.2 * radius;
    };
    if (reaches(own.center() + own.size()) || reaches(own.center() - own.size())) continue;
    // A little larger, since the cloth's triangles cut in between its points.
    Record ball;
    ball.set("center", center).set("radius", 1.03 * radius);
    colliders.push_back(Record().set_json("sphere", ball.json()).json());
  }
  if (obstacles.floor) {
    colliders.emplace_back(R"({"plane": {"point": [0, 0.002, 0], "normal": [0, 1, 0]}})");
  }
  return json_list(colliders);
}

std::optional<size_t> Draping::point_at(const Navigator& view, Vec2 pixel,
                                        std::optional<Vec3> place) const {
  if (!live_) return {};
  const std::vector<Vec3> points = live_->cloth().positions();
  for (const cloth::GridPoint pin : pins_) {
    const std::optional<Vec2> seen = view.pixel_of(points[index_of(pin)]);
    if (seen && distance(*seen, pixel) < pin_pixels) return index_of(pin);
  }
  if (!place) return {};
  const auto away = [&](const Vec3& point) { return length_squared(point - *place); };
  return std::ranges::min_element(points, {}, away) - points.begin();
}

std::unique_ptr<Gesture> Draping::touch(size_t point, const Navigator& view, Vec2 press) {
  return std::make_unique<Touch>(*this, point, view, press);
}

void Draping::draw(const Navigator& view, Overlay& overlay) const {
  if (!live_) return;
  const std::vector<Vec3> points = live_->cloth().positions();
  for (const cloth::GridPoint pin : pins_) {
    if (const std::optional<Vec2> seen = view.pixel_of(points[index_of(pin)])) {
      overlay.push_back({Mark::Shape::Dot, {*seen}, {1, 1, 1}, pin_pixels + 3});
      overlay.push_back({Mark::Shape::Dot, {*seen}, accent_color, pin_pixels - 2});
    }
  }
}

}  // namespace moulage::tools
