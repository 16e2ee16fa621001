#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/stage.h"
#include "moulage/tools/marks.h"
#include "moulage/tools/props.h"

namespace moulage::tools {
namespace {

constexpr double dot_pixels = 10;
constexpr Color path_color{0.55, 0.8, 1};
/// More keys than this are drawn without their times.
constexpr size_t most_labels = 8;

}  // namespace

double Props::plane_side() const {
  const ObjectId id = draping_.object();
  Box box;
  for (const Vec3& point : draping_.setup().pieces[0].shape) box.add(point);
  return length(
      transform_box(draping_.document().settled_scene().world_from_object(id), box).size());
}

const Collider* Props::visible_shape(size_t prop) const {
  const std::vector<Collider>& colliders = draping_.setup().colliders;
  if (prop >= colliders.size() || colliders[prop].shape == Collider::Shape::Object) return nullptr;
  return is_ground(colliders[prop]) ? nullptr : &colliders[prop];
}

std::optional<size_t> Props::at(const Ray& ray, const std::optional<ops::Pick>& picked) const {
  std::optional<size_t> nearest;
  double least = picked ? distance(ray.origin, picked->hit.position) : infinity;
  for (size_t prop = draping_.is_open() ? 0 : count(); prop-- > 0;) {
    const Collider* shape = visible_shape(prop);
    const double away =
        shape ? distance_to(*shape, plane_side(), ray).value_or(infinity) : infinity;
    if (away >= least) continue;
    least = away;
    nearest = prop;
  }
  return nearest;
}

std::optional<Gizmo> Props::gizmo(const Navigator& view) const {
  const std::optional<size_t> prop = chosen(), index = key();
  if (!prop || draping_.is_open() || draping_.tool != Draping::Tool::Hand) return {};
  if (index && transform != Transform::Scale) {
    const Key& own = keys()[*index];
    return Gizmo(Pose{path(*prop).pivot + own.move, own.turn}.matrix(), Mat4(1), transform, view);
  }
  if (index || !shape()) return {};
  return Gizmo(frame_of(*shape()), Mat4(1), transform, view);
}

Gizmo::Subject Props::subject() {
  // Each call makes the change anew, from how things were at the press.
  std::function<void(const std::optional<Pose>&, bool)> put;
  if (const std::optional<size_t> index = key()) {
    put = [this, start = keys()[*index], pivot = path(chosen().value_or(0)).pivot,
           turns = transform == Transform::Rotate](const std::optional<Pose>& pose, bool is_final) {
      Key now = start;
      if (pose && turns) now.turn = pose->rotation;
      if (pose && !turns) now.move = tidy(pose->position - pivot);
      edit_key([&](Key& own) { own = now; }, is_final);
    };
  } else {
    put = [this, start = *shape()](const std::optional<Pose>& pose, bool is_final) {
      const Collider now =
          pose ? transformed(start, pose->matrix() * inverse(frame_of(start))) : start;
      edit([&](Collider& own) { own = now; }, is_final);
    };
  }
  const auto last = std::make_shared<std::optional<Pose>>();
  return {[=](const Pose& pose) { put(*last = pose, false); }, [=] { put(*last, true); },
          [=] { put({}, true); }};
}

std::unique_ptr<Gesture> Props::grab(const Navigator& view, Vec2 press, std::optional<size_t> under,
                                     bool snaps) {
  const std::optional<size_t> prop = chosen();
  if (!prop || draping_.is_open()) return nullptr;
  std::optional<Gizmo> handles = gizmo(view);
  std::optional<int> handle = handles ? handles->handle_at(press) : std::nullopt;
  if (!handle) {
    const ops::Path own = path(*prop);
    const auto dot = std::ranges::find_if(own.keys, [&](const Key& each) {
      const std::optional<Vec2> seen = view.pixel_of(own.pivot + each.move);
      return seen && distance(*seen, press) < dot_pixels;
    });
    if (dot != own.keys.end()) {
      choose(prop, dot - own.keys.begin());
      transform = Transform::Move;
    } else if (under == prop && transform == Transform::Move) {
      choose(prop);
    } else {
      return nullptr;
    }
    handles = gizmo(view);
  }
  if (!handles) return nullptr;
  return handles->drag(subject(), handle.value_or(Gizmo::free_handle), press, snaps);
}

const Scene* Props::shown(const Scene& scene) {
  std::vector<Object> solids;
  for (size_t prop = 0, all = count(); prop < all; ++prop) {
    const Collider* shape = visible_shape(prop);
    if (!shape) continue;
    const Mat4 moved =
        draping_.is_open() ? path(prop).world_from_start(draping_.seconds()) : Mat4(1);
    const double side = shape->shape == Collider::Shape::Plane ? plane_side() : 0;
    std::ranges::move(solids_of(transformed(*shape, moved), side), std::back_inserter(solids));
  }
  std::vector<Mat4> places(solids.size());
  std::ranges::transform(solids, places.begin(), &Object::parent_from_object);
  if (solids.empty()) {
    plain_ = with_shapes_ = {};
  } else if (places != solids_ || !scene.shares(plain_)) {
    plain_ = with_shapes_ = scene;
    for (Object& solid : solids) with_shapes_.add(std::move(solid));
  }
  solids_ = std::move(places);
  return solids_.empty() ? nullptr : &with_shapes_;
}

void Props::draw(const Navigator& view, Overlay& overlay) const {
  const std::optional<size_t> prop = chosen(), index = key();
  if (!prop || draping_.is_open()) return;
  const ops::Path own = path(*prop);
  const Mat4 moved = index ? own.world_from_start(own.keys[*index].time) : Mat4(1);
  if (shape()) {
    draw_outline(transformed(*shape(), moved), plane_side(), view, overlay);
  } else if (collider()) {
    draw_corners(view, draping_.document().bounds(collider()->object), moved, overlay);
  } else {
    for (const Vec3& place : pin_places(*prop)) {
      if (const std::optional<Vec2> seen = view.pixel_of(transform_point(moved, place)))
        overlay.push_back({Mark::Shape::Dot, {*seen}, path_color, 7});
    }
  }

  std::vector<Vec3> stops{own.pivot};
  for (const Key& each : own.keys) stops.push_back(own.pivot + each.move);
  overlay.push_back(line_through(view, stops, path_color, 1.5));
  for (const Key& each : own.keys) {
    const std::optional<Vec2> seen = view.pixel_of(own.pivot + each.move);
    if (!seen) continue;
    overlay.push_back({Mark::Shape::Dot, {*seen}, path_color, dot_pixels});
    if (own.keys.size() > most_labels) continue;
    overlay.push_back(
        {Mark::Shape::Dot, {*seen + Vec2(-18, -14)}, path_color, 0, text("{:.3g} s", each.time)});
  }
}

}  // namespace moulage::tools
