#include "moulage/formats/gltf/rig.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/core/portable_math.h"
#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/formats/gltf/transform.h"

namespace moulage {
namespace {

using gltf::List;

/// The object of each of a file's nodes, or no_object.
std::vector<ObjectId> objects_of(const gltf::ImportedFile& file, const Scene& scene) {
  std::vector<ObjectId> objects(file.nodes.size(), no_object);
  for (const ObjectId id : scene.objects()) {
    const Origin& origin = scene[id].origin;
    if (gltf::file_of(origin) == &file) objects[origin.index] = std::min(objects[origin.index], id);
  }
  return objects;
}

/// Of the first object at or below `root` that has animations, or null.
const gltf::ImportedFile* animated_file(const Scene& scene, ObjectId root) {
  for (const ObjectId id : scene.subtree(root)) {
    const gltf::ImportedFile* file = gltf::file_of(scene[id].origin);
    if (file && !file->document[List::Animations].empty()) return file;
  }
  return nullptr;
}

/// Between two rotations, the short way and at an even rate.
Vec4 turned(const Vec4& from, Vec4 to, double share) {
  if (dot(from, to) < 0) to = -to;
  const double angle = 2 * portable::atan2(length(to - from), length(to + from));
  if (angle < 1e-6) return from;
  return normalize(from * portable::sin((1 - share) * angle) + to * portable::sin(share * angle));
}

}  // namespace

struct RigAnimation::Channel {
  ObjectId object;
  /// What the user, or a skin, has put between the object's parent and its node, and after that.
  Mat4 before, after;
  gltf::Trs rest;

  struct Curve {
    std::string interpolation;
    std::vector<double> times, values;
    int width = 3;

    [[nodiscard]] Vec4 at(double time, const Vec4& fallback) const {
      if (times.empty()) return fallback;
      const bool cubic = interpolation == "CUBICSPLINE";
      const auto value = [&](size_t key, int part = 1) {
        Vec4 row(0);
        std::copy_n(&values[(cubic ? 3 * key + part : key) * width], width, &row.x);
        return row;
      };
      const size_t next = std::ranges::upper_bound(times, time) - times.begin();
      if (next == 0) return value(0);
      if (next == times.size() || interpolation == "STEP") return value(next - 1);
      const double span = times[next] - times[next - 1], t = (time - times[next - 1]) / span;
      if (cubic) {
        return mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
               (value(next - 1, 2) * (1 - t) - value(next, 0) * t) * (span * t * (1 - t));
      }
      return width == 4 ? turned(value(next - 1), value(next), t)
                        : mix(value(next - 1), value(next), t);
    }
  } translation, rotation, scale;
  std::vector<Curve> weights;  ///< One for each morph target
};

std::vector<std::string> animation_names(const Scene& scene, ObjectId root) {
  std::vector<std::string> names;
  if (const gltf::ImportedFile* file = animated_file(scene, root)) {
    for (const gltf::Json& each : file->document[List::Animations]) {
      const std::string own = gltf::words(each, "name");
      const bool tells = !own.empty() && std::ranges::count(names, own) == 0;
      names.push_back(tells ? own : std::to_string(names.size()));
    }
  }
  return names;
}

RigAnimation::RigAnimation(const Scene& scene, ObjectId root, const std::string& name,
                           const Context& context) {
  const gltf::ImportedFile* file = animated_file(scene, root);
  if (!file) fail("\"{}\" has no animations; only a glTF file brings any", scene[root].name);
  const std::vector<std::string> names = animation_names(scene, root);
  size_t index = std::ranges::find(names, name) - names.begin();
  for (size_t i = 0; i < names.size() && index == names.size(); ++i) {
    if (std::to_string(i) == name) index = i;
  }
  if (index == names.size()) {
    fail(R"("{}" has no animation "{}"; it has {})", scene[root].name, name, listed(names, "and"));
  }
  const gltf::Json* animation = &file->document[List::Animations][index];

  const std::vector<ObjectId> objects = objects_of(*file, scene);
  gltf::AccessorReader reader(file->document, context);
  std::vector<Channel> channels;
  for (const gltf::Json& entry : gltf::items(*animation, "channels")) {
    const std::string path = gltf::words(entry, "target/path");
    const size_t node = gltf::whole(entry, "target/node", gltf::no_entry);
    if (node >= objects.size() || objects[node] == no_object) continue;
    if (path != "translation" && path != "rotation" && path != "scale" && path != "weights") {
      context.warn(
          text("only bones, objects and morph targets move in {}: its {} is left out", name, path));
      continue;
    }
    auto channel = std::ranges::find(channels, objects[node], &Channel::object);
    if (channel == channels.end()) {
      const Mat4 stored = gltf::transform_of(file->document[List::Nodes][node]);
      const Mat4 after = file->nodes[node].node_from_object;
      const Mat4 before = gltf::is_invertible(stored)
                              ? scene[objects[node]].parent_from_object * inverse(stored * after)
                              : Mat4(1);
      channel =
          channels.insert(channel, {objects[node], before, after, gltf::without_shear(stored)});
    }
    const gltf::Json::array_t& samplers = gltf::items(*animation, "samplers");
    if (gltf::whole(entry, "sampler") >= samplers.size()) fail("{} lacks a sampler", name);
    const gltf::Json& sampler = samplers[gltf::whole(entry, "sampler")];
    Channel::Curve curve{gltf::words(sampler, "interpolation"),
                         reader.numbers(gltf::whole(sampler, "input"), 1)};
    curve.width = path == "rotation" ? 4 : path == "weights" ? 1 : 3;
    curve.values = reader.numbers(gltf::whole(sampler, "output"), curve.width);
    if (curve.times.empty()) continue;
    const size_t each =
        curve.times.size() * curve.width * (curve.interpolation == "CUBICSPLINE" ? 3 : 1);
    const size_t count = path == "weights" ? curve.values.size() / each : 1;
    if (curve.values.size() != count * each || !std::ranges::is_sorted(curve.times)) {
      fail("the keys of animation \"{}\" do not match their times", name);
    }
    duration_ = std::max(duration_, curve.times.back());
    if (path == "weights") {
      const std::vector<double> all = std::exchange(curve.values, {});
      channel->weights.assign(count, curve);
      for (size_t i = 0; i < all.size(); ++i) channel->weights[i % count].values.push_back(all[i]);
    } else {
      (path == "rotation" ? channel->rotation
       : path == "scale"  ? channel->scale
                          : channel->translation) = std::move(curve);
    }
  }
  channels_ = std::make_shared<const std::vector<Channel>>(std::move(channels));
}

double RigAnimation::looped(double seconds) const {
  return duration_ > 0 ? seconds - duration_ * std::floor(seconds / duration_) : 0;
}

std::vector<double> RigAnimation::weights(ObjectId object, double seconds, double share) const {
  std::vector<double> result;
  const auto channel = std::ranges::find(*channels_, object, &Channel::object);
  if (channel == channels_->end()) return result;
  for (const Channel::Curve& curve : channel->weights)
    result.push_back(share * curve.at(looped(seconds), Vec4(0)).x);
  return result;
}

void RigAnimation::pose(Scene& scene, double seconds, double share) const {
  const double time = looped(seconds);
  for (const Channel& channel : *channels_) {
    const gltf::Trs& rest = channel.rest;
    const gltf::Trs now{
        mix(rest.translation, Vec3(channel.translation.at(time, Vec4(rest.translation, 0))), share),
        turned(rest.rotation, normalize(channel.rotation.at(time, rest.rotation)), share),
        mix(rest.scale, Vec3(channel.scale.at(time, Vec4(rest.scale, 0))), share)};
    scene.edit(channel.object).parent_from_object = channel.before * now.matrix() * channel.after;
  }
}

Mesh morphed(Mesh mesh, std::span<const double> weights) {
  for (size_t target = 0; target < weights.size(); ++target) {
    const Attribute* offsets = mesh.find(text("TARGET_{}/POSITION", target));
    if (!offsets || weights[target] == 0) continue;
    std::vector<Vec3>& positions = mesh.positions.edit();
    std::vector<bool> done(positions.size());
    const bool on_corners = offsets->domain == Domain::Corner;
    for (size_t i = 0; i < (on_corners ? mesh.corners.size() : positions.size()); ++i) {
      const size_t vertex = on_corners ? mesh.corners[i] : i;
      const float* offset = offsets->row(i);
      if (!done[vertex])
        positions[vertex] += Vec3(offset[0], offset[1], offset[2]) * weights[target];
      done[vertex] = true;
    }
  }
  return mesh;
}

Skin::Skin(const Scene& scene, ObjectId object, const Context& context) : object_(object) {
  const gltf::ImportedFile* file = gltf::file_of(scene[object].origin);
  if (!file) return;
  const gltf::Json& node = file->document[List::Nodes][scene[object].origin.index];
  if (!gltf::has(node, "skin")) return;
  const gltf::Json& skin = file->document[List::Skins][gltf::whole(node, "skin")];
  const std::vector<ObjectId> objects = objects_of(*file, scene);
  std::vector<double> values;
  if (gltf::has(skin, "inverseBindMatrices")) {
    values = gltf::AccessorReader(file->document, context)
                 .numbers(gltf::whole(skin, "inverseBindMatrices"), 16);
  }
  for (const gltf::Json& joint : gltf::items(skin, "joints")) {
    Mat4& matrix = joint_from_mesh_.emplace_back(1);
    for (int i = 0; i < 16 && !values.empty(); ++i)
      matrix[i / 4][i % 4] = values[16 * joints_.size() + i];
    joints_.push_back(objects[gltf::whole(joint, "")]);
  }
  if (std::ranges::count(joints_, no_object) > 0) joints_.clear();
}

std::vector<Vec3> Skin::in_world(const Scene& scene, const Mesh& mesh) const {
  std::vector<Mat4> world_from_mesh;
  world_from_mesh.reserve(joints_.size());
  for (size_t i = 0; i < joints_.size(); ++i) {
    world_from_mesh.push_back(scene.world_from_object(joints_[i]) * joint_from_mesh_[i]);
  }
  std::vector<Vec4> sums(mesh.vertex_count(), Vec4(0));
  for (int set = 0; has_joints(); ++set) {
    const Attribute* joints = mesh.find(text("JOINTS_{}", set));
    const Attribute* weights = mesh.find(text("WEIGHTS_{}", set));
    if (!joints || !weights || joints->width != weights->width) break;
    const bool on_corners = joints->domain == Domain::Corner || weights->domain == Domain::Corner;
    std::vector<bool> done(sums.size());
    for (size_t i = 0; i < (on_corners ? mesh.corners.size() : sums.size()); ++i) {
      const size_t vertex = on_corners ? mesh.corners[i] : i;
      for (int k = 0; k < joints->width && !done[vertex]; ++k) {
        const auto joint =
            static_cast<size_t>((on_corners ? mesh.at_corner(*joints, i) : joints->row(i))[k]);
        const double weight = (on_corners ? mesh.at_corner(*weights, i) : weights->row(i))[k];
        if (joint >= joints_.size()) continue;
        sums[vertex] +=
            Vec4(transform_point(world_from_mesh[joint], mesh.positions[vertex]), 1) * weight;
      }
      done[vertex] = true;
    }
  }
  const Mat4 unskinned = scene.world_from_object(object_);
  std::vector<Vec3> positions(sums.size());
  for (size_t i = 0; i < sums.size(); ++i) {
    positions[i] =
        sums[i].w > 0 ? Vec3(sums[i]) / sums[i].w : transform_point(unskinned, mesh.positions[i]);
  }
  return positions;
}

}  // namespace moulage
