#include "moulage/ops/fabric/stage.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/triangulate.h"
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
Mesh bare(const Mesh& mesh, bool keeps_skin) {
  Mesh result{mesh.positions, mesh.corners, mesh.face_starts};
  for (const Attribute& attribute : mesh.attributes) {
    if (keeps_skin && attribute.transfer == Transfer::Skin) result.set(attribute);
  }
  return triangulated(result);
}

std::optional<double> friction_of(const Value& collider, const Value& shape = {}) {
  const Value given = shape && shape["friction"] ? shape["friction"] : collider["friction"];
  return given ? std::optional(given.number()) : std::nullopt;
}

}  // namespace

double mean_edge(const Mesh& mesh) {
  double area = 0;
  for (size_t i = 0; i < mesh.face_count(); ++i) {
    const auto [begin, end] = mesh.face(i);
    const auto at = [&](uint32_t corner) { return mesh.positions[mesh.corners[corner]]; };
    for (uint32_t c = begin + 2; c < end; ++c)
      area += length(cross(at(c - 1) - at(begin), at(c) - at(begin)));
  }
  return std::sqrt(area / std::max<size_t>(mesh.triangle_count(), 1));
}

Mat4 Stage::Path::world_from_start(double seconds) const {
  if (keys.empty()) return Mat4(1);
  const auto next =
      std::ranges::upper_bound(keys, seconds, {}, [](auto& key) { return key.first; });
  const auto [time, last] = next == keys.begin() ? std::pair(0.0, Pose{}) : next[-1];
  Pose now = last;
  if (next != keys.end()) {
    const double share = (seconds - time) / (next->first - time);
    now = {mix(last.position, next->second.position, share),
           mix(last.rotation, next->second.rotation, share)};
  }
  now.position += pivot;
  return now.matrix() * Pose{-pivot}.matrix();
}

Stage::Path Stage::read_path(const Value& motion, const Vec3& pivot) {
  Path path{.pivot = pivot};
  for (const Value& key : motion.items()) {
    const double time = key["time"].number();
    if (!path.keys.empty() && time <= path.keys.back().first) {
      fail(R"(the keys of a "motion" must be in order of "time")");
    }
    path.keys.emplace_back(time, Pose{key["move"].vec3(), key["turn"].vec3()});
    last_key_ = std::max(last_key_, time);
  }
  return path;
}

Stage::Stage(const Step& step, std::span<const ObjectId> cloths, double edge, double tolerance)
    : start_(step.scene) {
  for (const Value& collider : step.args["colliders"].items()) {
    const auto add = [&](const Value& given, const auto& shape, const Vec3& pivot) {
      if (collider["animation"])
        fail(R"(only an "object" has an "animation"; give a shape a "motion")");
      colliders_.push_back(
          {{shape, friction_of(collider, given)}, read_path(collider["motion"], pivot)});
    };
    if (const Value ball = collider["sphere"]) {
      const Vec3 center = ball["center"].vec3();
      add(ball, cloth::Capsule{center, center, ball["radius"].number()}, center);
    } else if (const Value rod = collider["capsule"]) {
      const Vec3 from = rod["from"].vec3(), to = rod["to"].vec3();
      add(rod, cloth::Capsule{from, to, rod["radius"].number()}, (from + to) / 2.0);
    } else if (const Value plane = collider["plane"]) {
      add(plane, cloth::HalfSpace{plane["point"].vec3(), plane["normal"].vec3()},
          plane["point"].vec3());
    } else {
      add_object(step, collider, cloths, edge, tolerance);
    }
  }
}

void Stage::add_object(const Step& step, const Value& collider, std::span<const ObjectId> cloths,
                       double edge, double tolerance) {
  const ObjectId root = step.object(collider["object"]);
  cast_.push_back(root);
  if (const Value name = collider["animation"]) {
    animations_.emplace_back(
        start_, root, name.is_text() ? name.text() : std::to_string(name.integer()), step.context);
  }
  if (collider["motion"])
    paths_[root] = read_path(collider["motion"], start_.world_from_object(root)[3]);

  const size_t before = colliders_.size();
  for (const ObjectId id : start_.subtree(root)) {
    if (!start_[id].geometry || std::ranges::count(cloths, id) > 0) continue;
    const Skin skin(start_, id, step.context);
    Mesh mesh = bare(start_[id].geometry.mesh(step.context), skin.has_joints());
    if (mesh.corners.empty()) continue;
    const double scale = length(start_.world_from_object(id)[0]);
    const double fineness = 0.7 * edge / (mean_edge(mesh) * scale);
    const bool simplifies = fineness > 1.5 && mesh.face_count() > 2000;
    if (simplifies) {
      const double enough = std::max(1000.0, mesh.face_count() / (fineness * fineness));
      mesh = decimate(mesh, {static_cast<size_t>(enough), tolerance / scale}, step.context);
    }
    const Buffer<Mat4>& copies = start_[id].instances;
    for (const Mat4& copy : copies.empty() ? Buffer<Mat4>{Mat4(1)} : copies) {
      Part part{id, skin, mesh};
      for (Vec3& position : part.mesh.positions.edit()) position = transform_point(copy, position);
      const Mesh in_world{skin.in_world(start_, part.mesh), mesh.corners};
      colliders_.push_back(
          {{in_world, friction_of(collider), simplifies ? tolerance : 0}, {}, part});
    }
  }
  if (colliders_.size() == before) {
    fail("the collider \"{}\" has no faces, other than the cloth's own", start_[root].name);
  }
}

void Stage::attach(const Step& step, const Value& region, std::span<const uint32_t> vertices,
                   std::span<const Vec3> places) {
  if (!region["follow"] && !region["motion"]) return;
  Box bounds;
  for (const Vec3& place : places) bounds.add(place);
  Leader leader{read_path(region["motion"], bounds.center())};
  const size_t first = followers_.size();
  for (size_t i = 0; i < vertices.size(); ++i)
    followers_.push_back({vertices[i], places[i], leaders_.size()});
  if (region["follow"]) cast_.push_back(leader.object = step.object(region["follow"]));
  leaders_.push_back(leader);
  if (leader.object == no_object) return;

  std::vector<double> nearest(vertices.size(), infinity);
  for (const ObjectId id : start_.subtree(leader.object)) {
    if (!start_[id].geometry) continue;
    const Skin skin(start_, id, step.context);
    if (!skin.has_joints()) continue;
    leader.skinned = {id, skin, bare(start_[id].geometry.mesh(step.context), true)};
    const Buffer<uint32_t>& corners = leader.skinned->mesh.corners;
    const std::vector<Vec3> at = skin.in_world(start_, leader.skinned->mesh);
    step.context.parallel_each(vertices.size(), 4, [&](size_t i) {
      for (size_t k = 0; k < corners.size(); k += 3) {
        const Vec3 a = at[corners[k]], b = at[corners[k + 1]], c = at[corners[k + 2]];
        const Vec3 weights = nearest_weights(places[i], a, b, c),
                   off = places[i] - Mat3(a, b, c) * weights;
        if (length(off) >= nearest[i] || cross(b - a, c - a) == Vec3(0)) continue;
        nearest[i] = length(off);
        followers_[first + i] = {vertices[i],     places[i],
                                 leaders_.size(), {corners[k], corners[k + 1], corners[k + 2]},
                                 weights,         off * axes_of(a, b, c)};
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

Mat4 Stage::world_from_start(const Scene& now, ObjectId object) const {
  const Mat4 from = start_.world_from_object(object), to = now.world_from_object(object);
  return from == to ? Mat4(1) : to * inverse(from);
}

void Stage::drive(cloth::FabricCloth& cloth, double seconds, double share) const {
  if (!has_animation() && last_key_ == 0) return;
  const Scene now = posed(start_, seconds, share);
  for (size_t i = 0; i < colliders_.size(); ++i) {
    const auto& [obstacle, path, part] = colliders_[i];
    if (part && part->skin.has_joints()) {
      cloth.deform_obstacle(i, part->skin.in_world(now, part->mesh));
    } else {
      cloth.move_obstacle(
          i, part ? world_from_start(now, part->object) : path.world_from_start(seconds));
    }
  }
  for (size_t i = 0; i < leaders_.size(); ++i) {
    const auto& [path, object, skinned] = leaders_[i];
    const Mat4 own = path.world_from_start(seconds);
    const Mat4 carried = object == no_object ? own : world_from_start(now, object) * own;
    const std::vector<Vec3> at =
        skinned ? skinned->skin.in_world(now, skinned->mesh) : std::vector<Vec3>();
    for (const Follower& pin : followers_) {
      if (pin.leader != i) continue;
      Vec3 place = transform_point(carried, pin.start);
      if (skinned) {
        const Vec3 a = at[pin.triangle[0]], b = at[pin.triangle[1]], c = at[pin.triangle[2]];
        place = transform_point(own, Mat3(a, b, c) * pin.weights + axes_of(a, b, c) * pin.offset);
      }
      cloth.pull(pin.vertex, place);
    }
  }
}

}  // namespace moulage::ops
