#include "moulage/ops/fabric/stage.h"

#include <algorithm>
#include <set>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/ops/fabric/remeshing.h"
#include "moulage/ops/fabric/sceneless.h"
#include "moulage/remesh/decimate.h"
#include "moulage/spatial/triangle.h"

namespace moulage::ops {
namespace {

/// A triangle's own axes: along its first side, across, and out.
Mat3 axes_of(const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 along = normalized(b - a), out = normalized(cross(b - a, c - a));
  return {along, cross(out, along), out};
}

/// With only what gives it its shape in a pose.
Mesh bare(const Mesh& mesh, bool deforms) {
  Mesh result{mesh.positions, mesh.corners, mesh.face_starts};
  for (const Attribute& attribute : mesh.attributes) {
    const bool shapes =
        attribute.transfer == Transfer::Skin || attribute.name.ends_with("/POSITION");
    if (deforms && shapes) result.set(attribute);
  }
  return triangulated(result);
}

}  // namespace

Mat4 Path::world_from_start(double seconds) const {
  if (keys.empty()) return Mat4(1);
  const ClothSettings::Key now = at(seconds);
  return Pose{now.move + pivot, now.turn}.matrix() * Pose{-pivot}.matrix();
}

ClothSettings::Key Path::at(double seconds) const {
  const auto next = std::ranges::upper_bound(keys, seconds, {}, &ClothSettings::Key::time);
  const ClothSettings::Key last = next == keys.begin() ? ClothSettings::Key() : next[-1];
  if (next == keys.end()) return {seconds, last.move, last.turn};
  const double share = (seconds - last.time) / (next->time - last.time);
  return {seconds, mix(last.move, next->move, share), mix(last.turn, next->turn, share)};
}

Path Stage::path_of(const std::vector<ClothSettings::Key>& motion, const Vec3& pivot) {
  if (!motion.empty()) last_key_ = std::max(last_key_, motion.back().time);
  return {motion, pivot};
}

Stage::Stage(const Scene& scene, const ClothSettings& settings, double edge, double tolerance,
             const Context& context)
    : context_(context), start_(scene), unit_(settings.unit) {
  using Shape = ClothSettings::Collider::Shape;
  std::set<ObjectId> cloths, taken;
  for (const ClothSettings::Piece& piece : settings.pieces) cloths.insert(piece.object);
  for (const ClothSettings::Collider& given : settings.colliders) {
    if (given.shape == Shape::Object && !given.animation.empty())
      animations_.emplace_back(start_, given.object, given.animation, context);
  }
  for (const ClothSettings::Collider& given : settings.colliders) {
    if (given.shape != Shape::Object) {
      colliders_.push_back({obstacle_of(given, unit_), path_of(given.motion, pivot_of(given))});
    } else {
      cast_.push_back(given.object);
      if (!given.motion.empty())
        paths_[given.object] = path_of(given.motion, start_.world_from_object(given.object)[3]);
      const size_t before = colliders_.size();
      for (const ObjectId id : start_.subtree(given.object)) {
        taken.insert(id);
        if (!cloths.contains(id)) add_mesh(id, given.friction, edge, tolerance);
      }
      if (colliders_.size() == before)
        fail("the collider \"{}\" has no faces, other than the cloth's own",
             start_[given.object].name);
    }
  }
  if (!settings.scenery) return;
  // What lies below a cloth goes with the cloth.
  for (const ObjectId cloth : cloths)
    std::ranges::copy(start_.subtree(cloth), std::inserter(taken, taken.end()));
  for (const ObjectId id : start_.objects()) {
    if (taken.contains(id) || !start_[id].geometry || !start_.shown(id)) continue;
    add_mesh(id, {}, edge, tolerance);
    cast_.push_back(id);
  }
}

void Stage::add_mesh(ObjectId id, std::optional<double> friction, double edge, double tolerance) {
  if (!start_[id].geometry) return;
  Part whole{id, Skin(start_, id, context_)};
  Mesh& mesh = whole.mesh = bare(start_[id].geometry.mesh(context_), deforms(whole));
  if (mesh.corners.empty()) return;
  const double scale = length(start_.world_from_object(id)[0]);
  const double fineness = 0.7 * edge / (mean_edge(mesh) * scale);
  const bool simplifies = fineness > 1.5 && mesh.face_count() > 2000;
  if (simplifies) {
    const double enough = std::max(1000.0, mesh.face_count() / (fineness * fineness));
    mesh = decimate(mesh, {static_cast<size_t>(enough), tolerance / scale}, context_);
  }
  const Buffer<Mat4>& copies = start_[id].instances;
  for (const Mat4& copy : copies.empty() ? Buffer<Mat4>{Mat4(1)} : copies) {
    Part part = whole;
    for (Vec3& position : part.mesh.positions.edit()) position = transform_point(copy, position);
    const Mesh placed{in_metres(in_world(part, start_, 0, 0)), mesh.corners};
    colliders_.push_back({{placed, friction, simplifies ? tolerance * unit_ : 0}, {}, part});
  }
}

void Stage::attach(const ClothSettings::Pins& pins, std::span<const Vec3> places,
                   std::optional<double> seconds) {
  if (places.empty() || (pins.follow == no_object && pins.motion.empty())) return;
  const Scene now = seconds ? posed(start_, *seconds) : start_;
  Box bounds;
  for (const Vec3& place : places) bounds.add(place);
  Leader leader{path_of(pins.motion, bounds.center()), pins.follow};
  const Mat4 start_from_world =
      pins.follow == no_object ? Mat4(1) : inverse(world_from_start(now, pins.follow));
  const size_t first = followers_.size();
  for (size_t i = 0; i < places.size(); ++i)
    followers_.push_back(
        {pins.vertices[i], transform_point(start_from_world, places[i]), leaders_.size()});
  leaders_.push_back(leader);
  if (pins.follow == no_object) return;
  cast_.push_back(pins.follow);

  std::vector<double> nearest(places.size(), infinity);
  for (const ObjectId id : start_.subtree(pins.follow)) {
    if (!start_[id].geometry) continue;
    Part& part = leader.skinned.emplace(id, Skin(start_, id, context_));
    if (!deforms(part)) continue;
    part.mesh = bare(start_[id].geometry.mesh(context_), true);
    const Buffer<uint32_t>& corners = part.mesh.corners;
    const std::vector<Vec3> at = in_world(part, now, seconds.value_or(0), seconds ? 1 : 0);
    context_.parallel_each(places.size(), 4, [&](size_t i) {
      for (size_t k = 0; k < corners.size(); k += 3) {
        const Vec3 a = at[corners[k]], b = at[corners[k + 1]], c = at[corners[k + 2]];
        const Vec3 weights = nearest_weights(places[i], a, b, c),
                   off = places[i] - Mat3(a, b, c) * weights;
        if (length(off) >= nearest[i] || cross(b - a, c - a) == Vec3(0)) continue;
        nearest[i] = length(off);
        followers_[first + i] = {pins.vertices[i], places[i],
                                 leaders_.size(),  {corners[k], corners[k + 1], corners[k + 2]},
                                 weights,          off * axes_of(a, b, c)};
      }
    });
    leaders_.push_back(leader);
  }
}

void Stage::detach(uint32_t vertex) {
  std::erase_if(followers_, [&](const Follower& follower) { return follower.vertex == vertex; });
}

std::vector<cloth::Obstacle> Stage::obstacles() const {
  std::vector<cloth::Obstacle> all;
  all.reserve(colliders_.size());
  for (const Collider& collider : colliders_) all.push_back(collider.obstacle);
  return all;
}

Scene Stage::posed(Scene scene, double seconds, double share) const {
  for (const RigAnimation& animation : animations_) animation.pose(scene, seconds, share);
  for (const auto& [id, path] : paths_) {
    const ObjectId parent = scene[id].parent;
    const Mat4 world_from_parent = parent == no_object ? Mat4(1) : start_.world_from_object(parent);
    Mat4& place = scene.edit(id).parent_from_object;
    place = inverse(world_from_parent) * path.world_from_start(seconds) * world_from_parent * place;
  }
  return scene;
}

Scene Stage::deformed(Scene scene, double seconds) const {
  for (const ObjectId id : has_animation() ? scene.objects() : std::vector<ObjectId>()) {
    if (!scene[id].geometry) continue;
    Part part{id, Skin(scene, id, context_)};
    if (!deforms(part)) continue;
    part.mesh = scene[id].geometry.mesh(context_);
    std::vector<Vec3> places = in_world(part, scene, seconds, 1);
    const Mat4 object_from_world = inverse(scene.world_from_object(id));
    for (Vec3& place : places) place = transform_point(object_from_world, place);
    scene.edit(id).geometry = moved(part.mesh, std::move(places), context_);
  }
  return scene;
}

std::vector<double> Stage::weights(ObjectId object, double seconds, double share) const {
  for (const RigAnimation& animation : animations_) {
    if (auto all = animation.weights(object, seconds, share); !all.empty()) return all;
  }
  return {};
}

bool Stage::deforms(const Part& part) const {
  return part.skin.has_joints() || !weights(part.object, 0).empty();
}

std::vector<Vec3> Stage::in_world(const Part& part, const Scene& now, double seconds,
                                  double share) const {
  return part.skin.in_world(now, morphed(part.mesh, weights(part.object, seconds, share)));
}

std::vector<Vec3> Stage::in_metres(std::vector<Vec3> places) const {
  for (Vec3& place : places) place *= unit_;
  return places;
}

Mat4 Stage::world_from_start(const Scene& now, ObjectId object) const {
  const Mat4 from = start_.world_from_object(object), to = now.world_from_object(object);
  return from == to ? Mat4(1) : to * inverse(from);
}

void Stage::drive(cloth::FabricCloth& cloth, double seconds, double share) const {
  if (!has_animation() && last_key_ == 0) return;
  const Scene now = posed(start_, seconds, share);
  for (size_t i = 0; i < colliders_.size(); ++i) {
    const auto& [obstacle, path, part] = colliders_[i];
    if (part && deforms(*part)) {
      cloth.deform_obstacle(i, in_metres(in_world(*part, now, seconds, share)));
    } else {
      Mat4 move = part ? world_from_start(now, part->object) : path.world_from_start(seconds);
      move[3] = Vec4(Vec3(move[3]) * unit_, 1);
      cloth.move_obstacle(i, move);
    }
  }
  for (size_t i = 0; i < leaders_.size(); ++i) {
    const auto& [path, object, skinned] = leaders_[i];
    const Mat4 own = path.world_from_start(seconds);
    const Mat4 carried = object == no_object ? own : world_from_start(now, object) * own;
    const std::vector<Vec3> at =
        skinned ? in_world(*skinned, now, seconds, share) : std::vector<Vec3>();
    for (const Follower& pin : followers_) {
      if (pin.leader != i) continue;
      Vec3 place = transform_point(carried, pin.start);
      if (skinned) {
        const Vec3 a = at[pin.triangle[0]], b = at[pin.triangle[1]], c = at[pin.triangle[2]];
        place = transform_point(own, Mat3(a, b, c) * pin.weights + axes_of(a, b, c) * pin.offset);
      }
      cloth.pull(pin.vertex, place * unit_);
    }
  }
}

}  // namespace moulage::ops
