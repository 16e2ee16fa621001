#pragma once

#include <nlohmann/json.hpp>

#include <set>

#include "moulage/mesh/normals.h"
#include "tests/formats/model_fixture.h"

namespace moulage::test {

using Json = nlohmann::ordered_json;

inline Json operator""_j(const char* source, size_t /*size*/) { return Json::parse(source); }

/// A glTF put together by hand, without the code under test.
struct Draft {
  Json json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                  "nodes": [{"name": "thing", "mesh": 0}]})"_j;
  std::string buffer;

  template <class T>
  int view(const std::vector<T>& values) {
    const size_t size = values.size() * sizeof(T);
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
    buffer.append(reinterpret_cast<const char*>(values.data()), size);
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return static_cast<int>(json["bufferViews"].size()) - 1;
  }

  /// T is float, uint16_t or uint8_t.
  template <class T = float>
  int accessor(int width, const std::vector<T>& values) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : text("VEC{}", width);
    const int component = sizeof(T) == 4 ? 5126 : sizeof(T) == 2 ? 5123 : 5121;
    const int stored = view(values);
    json["accessors"].push_back({{"bufferView", stored},
                                 {"componentType", component},
                                 {"count", values.size() / width},
                                 {"type", type}});
    return static_cast<int>(json["accessors"].size()) - 1;
  }

  /// Adds a primitive to a mesh: a unit square at x that faces +Z, with u along +X and v along −Y.
  Json& square(int mesh = 0, float x = 0) {
    const Json attributes = {
        {"POSITION", accessor(3, {x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0})},
        {"NORMAL", accessor(3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1})},
        {"TEXCOORD_0", accessor(2, {0, 1, 1, 1, 1, 0, 0, 0})}};
    const int indices = accessor<uint16_t>(1, {0, 1, 2, 0, 2, 3});
    Json& primitives = json["meshes"][mesh]["primitives"];
    primitives.push_back({{"attributes", attributes}, {"indices", indices}});
    return primitives.back();
  }

  Json& primitive(int index = 0) { return json["meshes"][0]["primitives"][index]; }
  void attach(const std::string& name, int stored) { primitive()["attributes"][name] = stored; }
};

/// A square with a morph target and a skin of two joints, the second of them animated, beside a
/// camera and a light.
inline Draft character() {
  Draft draft;
  draft.square();
  draft.attach("JOINTS_0",
               draft.accessor<uint8_t>(4, {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}));
  draft.attach("WEIGHTS_0", draft.accessor(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, .5, .5, 0, 0}));
  const int offsets = draft.accessor(3, {0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4});
  draft.primitive()["targets"][0]["POSITION"] = offsets;
  draft.json["meshes"][0]["weights"] = {0.0};
  draft.json["nodes"] = R"([
      {"name": "thing", "mesh": 0, "skin": 0, "translation": [9, 9, 9], "extras": {"id": 18446744073709551615}},
      {"name": "hip", "translation": [0, 2, 0], "children": [2]},
      {"name": "knee", "translation": [0, 1, 0]},
      {"name": "eye", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}])"_j;
  draft.json["scenes"][0]["nodes"] = {0, 1, 3};
  const int binds = draft.accessor(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  draft.json["skins"][0] = {{"joints", {1, 2}}, {"inverseBindMatrices", binds}};
  const int times = draft.accessor(1, {0, 1});
  const int steps = draft.accessor(3, {0, 1, 0, 0, 3, 0});
  draft.json["animations"] = R"([{"name": "kick", "channels": [
      {"sampler": 0, "target": {"node": 2, "path": "translation"}},
      {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}])"_j;
  draft.json["animations"][0]["samplers"] = {{{"input", times}, {"output", steps}},
                                             {{"input", times}, {"output", times}}};
  draft.json["cameras"] =
      R"([{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}])"_j;
  draft.json["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}})"_j;
  draft.json["extensionsUsed"] = {"KHR_lights_punctual"};
  return draft;
}

class Gltf : public ModelFiles {
 protected:
  std::filesystem::path save(Draft draft, const std::string& stem = "in") {
    if (!draft.json.contains("buffers")) {
      draft.json["buffers"][0] = {{"uri", stem + ".bin"}, {"byteLength", draft.buffer.size()}};
    }
    folder.write(stem + ".bin", draft.buffer);
    return folder.write(stem + ".gltf", draft.json.dump());
  }
  Scene import(const Draft& draft) { return read_model(save(draft), context); }

  /// Writes out.gltf, and returns its JSON.
  Json exported(const Scene& scene, WriteOptions options = {}) {
    write_model(scene, folder / "out.gltf", options, context);
    return Json::parse(contents("out.gltf"));
  }
  Scene reread() { return read_model(folder / "out.gltf", context); }

  Mesh mesh_in(const Scene& scene, std::string_view name = "thing") {
    return scene[scene.find(name)].geometry.mesh(context);
  }

  /// Lifts one vertex, as a brush would.
  void lift(Scene& scene, uint32_t vertex, std::string_view name = "thing") {
    Buffer<Vec3> positions = mesh_in(scene, name).positions;
    positions.edit()[vertex].z += 0.375;
    scene.edit(scene.find(name)).geometry = moved(mesh_in(scene, name), positions, context);
  }
};

inline std::vector<float> values_of(const Mesh& mesh, std::string_view name) {
  const Attribute* found = mesh.find(name);
  return found ? std::vector(found->values.begin(), found->values.end()) : std::vector<float>();
}

inline double distance(const Mat4& a, const Mat4& b) {
  return length(a[0] - b[0]) + length(a[1] - b[1]) + length(a[2] - b[2]) + length(a[3] - b[3]);
}

}  // namespace moulage::test
