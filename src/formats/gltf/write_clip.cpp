#include "moulage/formats/gltf/write_clip.h"

#include <algorithm>

#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/hierarchy.h"
#include "moulage/formats/gltf/transform.h"

namespace moulage::gltf {

void write_clip(Document& document, std::span<const size_t> nodes, const Clip& clip) {
  Json animation = {{"name", clip.name}};
  const auto add_values = [&](std::vector<float> values, int width) {
    return add_accessor(document, encode_rows(std::move(values), width, {}),
                        AccessorUse::Instances);
  };
  const auto add_times = [&](const std::vector<float>& times) {
    const size_t accessor = add_values(times, 1);
    document[List::Accessors][accessor]["min"] = Json::array({times.front()});
    document[List::Accessors][accessor]["max"] = Json::array({times.back()});
    return accessor;
  };
  const auto add_channel = [&](size_t node, const char* path, size_t times, size_t values) {
    const size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back({{"input", times}, {"output", values}});
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  };
  // An animated node may not have a matrix.
  const auto animated = [&](ObjectId object) {
    Json& entry = document[List::Nodes][nodes[object]];
    if (has(entry, "matrix")) set_transform(entry, without_shear(transform_of(entry)));
    return nodes[object];
  };

  for (const auto& [object, times] : clip.morphs) {
    const size_t targets = times.size() - 1;
    std::vector<float> weights(times.size() * targets);
    for (size_t target = 0; target < targets; ++target)
      weights[(target + 1) * targets + target] = 1;
    const size_t input = add_times(times);
    add_channel(animated(object), "weights", input, add_values(std::move(weights), 1));
  }

  const size_t input =
      clip.tracks.empty() && clip.blends.empty() ? no_entry : add_times(clip.times);
  for (const auto& [object, weights] : clip.blends)
    add_channel(animated(object), "weights", input, add_values(weights, 1));
  const Hierarchy hierarchy(document);
  for (const Clip::Track& track : clip.tracks) {
    // The node may be offset from its object, or lie in others that were put around it. So it makes
    // the object's move from rest, in its own space.
    const size_t node = animated(track.object);
    const Mat4 node_from_rest = hierarchy.parent_from_node[node] * inverse(track.rest);
    std::vector<Trs> keys;
    for (const Mat4& place : track.parent_from_object) {
      Trs key = without_shear(node_from_rest * place);
      if (!keys.empty() && dot(key.rotation, keys.back().rotation) < 0) key.rotation *= -1;
      keys.push_back(key);
    }
    const auto write = [&]<class Vector>(const char* path, Vector Trs::* member) {
      const Trs rest = without_shear(hierarchy.parent_from_node[node]);
      const auto stays = [&](const Trs& key) { return distance(key.*member, rest.*member) < 1e-7; };
      if (std::ranges::all_of(keys, stays)) return;
      std::vector<float> values;
      for (const Trs& key : keys) {
        for (int i = 0; i < Vector::length(); ++i) values.push_back((key.*member)[i]);
      }
      add_channel(node, path, input, add_values(std::move(values), Vector::length()));
    };
    write("translation", &Trs::translation);
    write("rotation", &Trs::rotation);
    write("scale", &Trs::scale);
  }

  if (!has(animation, "channels")) return;
  const size_t added = document.add(List::Animations, std::move(animation));
  Json::array_t& all = document[List::Animations];
  std::rotate(all.begin(), all.begin() + added, all.end());
}

}  // namespace moulage::gltf
