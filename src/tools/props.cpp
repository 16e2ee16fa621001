// Choosing and editing. The picture is in props_view.cpp.
#include "moulage/tools/props.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/stage.h"

namespace moulage::tools {
namespace {

constexpr double least_gap = 0.01;  // Between keys, s
/// Keys are joined by straight lines, so a turn that something is carried round is cut into these.
constexpr double most_degrees = 10;

/// Each group that has any vertex, with its piece.
template <class Setup>
auto pin_groups(Setup& setup) {
  std::vector<std::pair<decltype(setup.pieces.data()), decltype(&setup.pieces[0].pins[0])>> all;
  for (auto& piece : setup.pieces) {
    for (auto& pins : piece.pins) {
      if (!pins.vertices.empty()) all.emplace_back(&piece, &pins);
    }
  }
  return all;
}

template <class Setup>
auto& motion_of(Setup& setup, size_t prop) {
  return prop < setup.colliders.size()
             ? setup.colliders[prop].motion
             : pin_groups(setup)[prop - setup.colliders.size()].second->motion;
}

const char* name_of(const Collider& shape) {
  constexpr const char* names[] = {"Object", "Sphere", "Capsule", "Plane"};
  return is_ground(shape) ? "Ground" : names[static_cast<int>(shape.shape)];
}

}  // namespace

size_t Props::count() const {
  if (!draping_.has_fabric()) return 0;
  return draping_.setup().colliders.size() + pin_groups(draping_.setup()).size();
}

std::string Props::name(size_t prop) const {
  const std::vector<Collider>& colliders = draping_.setup().colliders;
  const auto kind = [&](size_t i) -> std::string {
    if (i >= colliders.size()) return "Pins";
    const ObjectId id = colliders[i].object;
    return id == no_object ? name_of(colliders[i]) : draping_.document().scene()[id].name;
  };
  size_t number = 1;
  for (size_t i = 0; i < prop; ++i) number += kind(i) == kind(prop) ? 1 : 0;
  return number == 1 ? kind(prop) : text("{} {}", kind(prop), number);
}

std::optional<size_t> Props::chosen() const {
  return cloth_ == draping_.object() && chosen_ < count() ? chosen_ : std::nullopt;
}

void Props::choose(std::optional<size_t> prop, std::optional<size_t> key) {
  cloth_ = draping_.object();
  chosen_ = prop;
  key_ = key;
  if (prop) draping_.tool = Draping::Tool::Hand;
}

void Props::add(Collider::Shape shape) {
  draping_.change(std::string("Add ") + name_of({.shape = shape, .point = Vec3(1)}),
                  [&](ClothSettings& own) {
                    Box cloth;
                    for (const Vec3& point : draping_.positions()) cloth.add(point);
                    if (!(length(cloth.size()) > 0))
                      fail("the cloth has no size; select a mesh with faces");
                    Collider added = shape_for(shape, cloth);
                    const Mat4 aside = Pose{{length(cloth.size()) / 8, 0, 0}}.matrix();
                    while (std::ranges::count(own.colliders, added.point, &Collider::point) > 0 &&
                           length(cloth.size()) > 1e-4) {
                      added = transformed(added, aside);
                    }
                    own.colliders.push_back(added);
                  });
  choose(draping_.setup().colliders.size() - 1);
  transform = Transform::Move;
}

void Props::add(ObjectId object) {
  draping_.change("Add collider",
                  [&](ClothSettings& own) { own.colliders.push_back({.object = object}); });
  choose(draping_.setup().colliders.size() - 1);
}

const Collider* Props::collider() const {
  const std::vector<Collider>& colliders = draping_.setup().colliders;
  const size_t prop = chosen().value_or(SIZE_MAX);
  return prop < colliders.size() ? &colliders[prop] : nullptr;
}

const Collider* Props::shape() const {
  const Collider* own = collider();
  return own && own->shape != Collider::Shape::Object ? own : nullptr;
}

void Props::edit(FunctionRef<void(Collider&)> change, bool is_final) {
  if (!collider()) return;
  const size_t prop = chosen().value_or(0);
  Collider changed = *collider();
  change(changed);
  if (changed.normal == Vec3(0)) fail("a plane must face some way; set another axis first");
  draping_.change(
      "Change " + name(prop), [&](ClothSettings& own) { own.colliders[prop] = changed; }, is_final);
}

void Props::remove() {
  const std::optional<size_t> prop = chosen(), gone = key();
  if (!prop) return;
  if (gone) {
    edit_keys("Delete key", [&](auto& all) { all.erase(all.begin() + *gone); }, true);
    return choose(prop, *gone > 0 ? std::optional(*gone - 1) : std::nullopt);
  }
  draping_.change("Delete " + name(*prop), [&](ClothSettings& own) {
    if (*prop < own.colliders.size()) {
      own.colliders.erase(own.colliders.begin() + *prop);
    } else {
      ClothSettings::Pins& pins = *pin_groups(own)[*prop - own.colliders.size()].second;
      pins = {.follow = pins.follow};
    }
  });
  choose({});
}

std::span<const Props::Key> Props::keys() const {
  const std::optional<size_t> prop = chosen();
  return prop ? motion_of(draping_.setup(), *prop) : std::span<const Key>();
}

std::optional<size_t> Props::key() const { return key_ < keys().size() ? key_ : std::nullopt; }

void Props::edit_keys(std::string label, FunctionRef<void(std::vector<Key>&)> change,
                      bool is_final) {
  const std::optional<size_t> prop = chosen();
  if (!prop) fail("choose a collider or some pins first");
  draping_.change(
      std::move(label), [&](ClothSettings& own) { change(motion_of(own, *prop)); }, is_final);
}

void Props::add_key() {
  Key added = keys().empty() ? Key() : keys().back();
  added.time += 1;
  edit_keys("Add key", [&](std::vector<Key>& all) { all.push_back(added); }, true);
  choose(chosen(), keys().size() - 1);
  if (transform == Transform::Scale) transform = Transform::Move;
}

void Props::edit_key(FunctionRef<void(Key&)> change, bool is_final) {
  const std::optional<size_t> index = key();
  if (!index) return;
  const auto change_one = [&, i = *index](std::vector<Key>& all) {
    const double before = all[i].time;
    change(all[i]);
    const double earliest = i > 0 ? all[i - 1].time + least_gap : 0;
    const double latest = i + 1 < all.size() ? all[i + 1].time - least_gap : infinity;
    all[i].time = std::clamp(all[i].time, std::min(earliest, before), std::max(latest, before));
  };
  edit_keys("Change key", change_one, is_final);
}

std::vector<size_t> Props::leaders() const {
  std::vector<size_t> all;
  for (size_t prop = 0; prop < std::min(count(), draping_.setup().colliders.size()); ++prop) {
    if (prop != chosen() && !draping_.setup().colliders[prop].motion.empty()) all.push_back(prop);
  }
  return all;
}

void Props::move_with(size_t leader) {
  const auto follow = [&](std::vector<Key>& all) {
    const ops::Path led = path(leader);
    const Vec3 pivot = path(chosen().value_or(0)).pivot;
    all.clear();
    Key last;
    for (const Key& next : led.keys) {
      const double parts = std::ceil(length(next.turn - last.turn) / most_degrees);
      const int count = next.time > last.time ? static_cast<int>(std::clamp(parts, 1.0, 360.0)) : 1;
      for (int i = 1; i <= count; ++i) {
        const double time = std::lerp(last.time, next.time, 1.0 * i / count);
        all.push_back({time, tidy(transform_point(led.world_from_start(time), pivot) - pivot),
                       tidy(led.at(time).turn)});
      }
      last = next;
    }
  };
  edit_keys("Move with " + name(leader), follow, true);
  choose(chosen());
}

std::vector<Vec3> Props::pin_places(size_t prop) const {
  const ClothSettings& setup = draping_.setup();
  const auto [piece, pins] = pin_groups(setup)[prop - setup.colliders.size()];
  const Mat4 world_from_object =
      draping_.document().settled_scene().world_from_object(piece->object);
  std::vector<Vec3> places;
  for (const uint32_t vertex : pins->vertices)
    places.push_back(transform_point(world_from_object, piece->shape[vertex]));
  return places;
}

ops::Path Props::path(size_t prop) const {
  const ClothSettings& setup = draping_.setup();
  ops::Path own{motion_of(setup, prop)};
  if (prop >= setup.colliders.size()) {
    Box box;
    for (const Vec3& place : pin_places(prop)) box.add(place);
    own.pivot = box.center();
  } else if (const ObjectId id = setup.colliders[prop].object; id != no_object) {
    own.pivot = draping_.document().settled_scene().world_from_object(id)[3];
  } else {
    own.pivot = ops::pivot_of(setup.colliders[prop]);
  }
  return own;
}

}  // namespace moulage::tools
