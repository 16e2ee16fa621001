#include "moulage/ops/fabric/recording.h"

#include <algorithm>
#include <set>

#include "moulage/core/error.h"
#include "moulage/formats/clip.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/model_file.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/ops/fabric/settings.h"
#include "moulage/ops/render_ops.h"

namespace moulage::ops {
namespace {

constexpr double most_recorded_bytes = 4e9;

/// Removes all but those objects, what lies below them, and the groups that they are in.
void keep_only(Scene& scene, const std::vector<ObjectId>& roots) {
  std::set<ObjectId> whole, above;
  for (const ObjectId root : roots) {
    for (const ObjectId id : scene.subtree(root)) whole.insert(id);
    for (ObjectId id = root; id != no_object; id = scene[id].parent) above.insert(id);
  }
  for (const ObjectId id : scene.objects()) {
    if (!scene.contains(id) || whole.contains(id)) continue;
    if (above.contains(id)) {
      scene.edit(id).geometry = {};
    } else {
      scene.remove(id);
    }
  }
}

/// The first shape, with a morph target for each of the others.
Mesh with_targets(const std::vector<Mesh>& shapes, const Context& context) {
  Mesh mesh = with_normals(shapes[0], context);
  std::erase_if(mesh.attributes, [](const Attribute& attribute) {
    return attribute.name.starts_with("TARGET_") || attribute.transfer == Transfer::Skin;
  });
  std::vector<float> sources(mesh.vertex_count());
  for (size_t i = 0; i < sources.size(); ++i) sources[i] = static_cast<float>(i);
  mesh.set({"_SOURCE", Domain::Vertex, 1, std::move(sources), Transfer::Nearest});
  mesh = split_at_seams(mesh, context);
  const Buffer<float> source = mesh.find("_SOURCE")->values;
  const Buffer<float> normals = mesh.find(attribute::normal)->values;
  mesh.erase("_SOURCE");

  for (size_t key = 1; key < shapes.size(); ++key) {
    const Mesh shape = with_normals(shapes[key], context);
    const Attribute& turned = *shape.find(attribute::normal);
    std::vector<float> moves(normals.size()), turns(normals.size());
    for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
      const size_t vertex = mesh.corners[corner];
      const Vec3 move =
          shape.positions[static_cast<size_t>(source[vertex])] - mesh.positions[vertex];
      for (int k = 0; k < 3; ++k) {
        moves[3 * vertex + k] = static_cast<float>(move[k]);
        turns[3 * vertex + k] = shape.at_corner(turned, corner)[k] - normals[3 * vertex + k];
      }
    }
    mesh.set({text("TARGET_{}/POSITION", key - 1), Domain::Vertex, 3, std::move(moves)});
    mesh.set({text("TARGET_{}/NORMAL", key - 1), Domain::Vertex, 3, std::move(turns)});
  }
  return mesh;
}

}  // namespace

std::vector<size_t> reduce_keys(std::span<const std::vector<Vec3>> frames, double tolerance) {
  const auto spans = [&](size_t from, size_t to) {
    for (size_t frame = from + 1; frame < to; ++frame) {
      const double share = static_cast<double>(frame - from) / (to - from);
      for (size_t i = 0; i < frames[0].size(); ++i) {
        const Vec3 off = mix(frames[from][i], frames[to][i], share) - frames[frame][i];
        if (length_squared(off) > tolerance * tolerance) return false;
      }
    }
    return true;
  };
  std::vector<size_t> keys{0};
  while (keys.back() + 1 < frames.size()) {
    // Strides double while they fit, so a long rest costs little.
    size_t reach = keys.back() + 1;
    for (size_t stride = 1; stride > 0;) {
      const bool fits = reach + stride < frames.size() && spans(keys.back(), reach + stride);
      reach += fits ? stride : 0;
      stride = fits ? 2 * stride : stride / 2;
    }
    keys.push_back(reach);
  }
  return keys;
}

Recording::Recording(Step& step, const LiveFabric& live) : step_(step), live_(live) {
  if (step.args["animation"]) frames_.push_back(live.positions());
}

void Recording::add_frame() {
  if (!step_.args["frames"] && frames_.empty()) return;
  std::vector<Vec3> positions = live_.positions();
  if (step_.args["frames"]) write_frame(positions);
  if (frames_.empty()) return;
  if (static_cast<double>(frames_.size() * positions.size() * sizeof(Vec3)) > most_recorded_bytes) {
    fail("the animation would take over 4 GB; lower the fps or the seconds, or write \"frames\"");
  }
  frames_.push_back(std::move(positions));
}

void Recording::write_frame(std::span<const Vec3> positions) {
  std::string path = step_.args["frames"].text();
  path.replace(path.rfind("{frame}"), 7, std::to_string(live_.frames()));
  Scene scene = live_.scene_at(live_.seconds(), positions);
  if (lowercase_extension(path) != ".png") {
    Scene cloths;
    for (const ObjectId id : live_.objects()) cloths.add(scene[id]);
    return write_model(cloths, path, {}, step_.context);
  }
  scene = live_.stage().deformed(std::move(scene), live_.seconds());
  PictureOptions options = read_picture_options(step_.args["picture"], scene);
  if (!camera_) {
    // One view for all frames, with room for the cloth to hang from where it starts.
    Scene roomy = scene;
    Object lower = scene[live_.objects()[0]];
    lower.parent_from_object[3].y -=
        live_.size() * (pinned_vertices(live_.settings()).empty() ? 0.3 : 0.7);
    roomy.add(lower);
    camera_ = options.camera ? *options.camera
                             : framing_camera(roomy, options.viewpoint,
                                              1.0 * options.width / options.height, step_.context);
  }
  options.camera = camera_;
  write_file(
      path,
      as_text(encode_png(render_picture(scene, options, step_.context), step_.context).span()));
}

void Recording::finish() {
  if (frames_.empty()) return;
  const Value given = step_.args["tolerance"];
  const std::vector<size_t> keys =
      reduce_keys(frames_, given ? given.number() : live_.size() / 500);
  const double fps = live_.settings().fps;
  Scene scene = live_.scene_at(0, frames_[0]);
  Clip clip{"Cloth"};

  const std::vector<ObjectId> cloths = live_.objects();
  for (size_t piece = 0; piece < cloths.size(); ++piece) {
    const ObjectId id = cloths[piece];
    std::vector<Mesh> shapes;
    std::vector<float> times;
    for (size_t i = 0; i < keys.size(); ++i) {
      shapes.push_back(live_.mesh_at(piece, frames_[keys[i]]));
      times.push_back(static_cast<float>(keys[i] / fps));
    }
    scene.edit(id).geometry = with_targets(shapes, step_.context);
    if (keys.size() > 1) clip.morphs.push_back({id, std::move(times)});
  }

  std::vector<ObjectId> roots = cloths;
  for (ObjectId id : live_.stage().cast()) {
    // A skinned mesh needs its joints, which may lie anywhere in its file.
    const std::shared_ptr<const Source> file = scene[id].origin.source;
    roots.push_back(id);
    for (const ObjectId other : file ? scene.objects() : std::vector<ObjectId>()) {
      if (scene[other].origin.source == file) roots.push_back(other);
    }
  }
  keep_only(scene, roots);
  for (const ObjectId id : scene.objects()) {
    if (std::ranges::count(cloths, id) > 0) continue;
    clip.tracks.push_back({id});
    if (!live_.stage().weights(id, 0).empty()) clip.blends.push_back({id});
  }
  for (size_t frame = 0; frame < frames_.size(); ++frame) {
    clip.times.push_back(static_cast<float>(frame / fps));
    const Scene now = live_.stage().posed(step_.scene, frame / fps);
    for (Clip::Track& track : clip.tracks)
      track.parent_from_object.push_back(now[track.object].parent_from_object);
    for (auto& [id, weights] : clip.blends)
      std::ranges::copy(live_.stage().weights(id, frame / fps), std::back_inserter(weights));
  }
  std::erase_if(clip.tracks, [](const Clip::Track& track) {
    return std::ranges::count(track.parent_from_object, track.parent_from_object[0]) ==
           std::ssize(track.parent_from_object);
  });
  for (Clip::Track& track : clip.tracks) {
    scene.edit(track.object).parent_from_object = track.rest =
        step_.scene[track.object].parent_from_object;
  }
  write_model(scene, step_.args["animation"].path(), {.tangents = false, .clip = &clip},
              step_.context);
  step_.figures.emplace_back("keys", static_cast<double>(keys.size()));
}

}  // namespace moulage::ops
