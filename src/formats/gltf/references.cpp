#include "moulage/formats/gltf/references.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

struct Reference {
  List from;
  std::string_view path;  ///< "*" stands for every item or member
  List to;
};

constexpr Reference references[] = {
    {List::Scenes, "nodes/*", List::Nodes},
    {List::Nodes, "children/*", List::Nodes},
    {List::Nodes, "mesh", List::Meshes},
    {List::Nodes, "skin", List::Skins},
    {List::Nodes, "camera", List::Cameras},
    {List::Nodes, "extensions/KHR_lights_punctual/light", List::Lights},
    {List::Nodes, "extensions/EXT_mesh_gpu_instancing/attributes/*", List::Accessors},
    {List::Animations, "channels/*/target/node", List::Nodes},
    {List::Animations, "samplers/*/input", List::Accessors},
    {List::Animations, "samplers/*/output", List::Accessors},
    {List::Skins, "joints/*", List::Nodes},
    {List::Skins, "skeleton", List::Nodes},
    {List::Skins, "inverseBindMatrices", List::Accessors},
    {List::Meshes, "primitives/*/attributes/*", List::Accessors},
    {List::Meshes, "primitives/*/targets/*/*", List::Accessors},
    {List::Meshes, "primitives/*/indices", List::Accessors},
    {List::Meshes, "primitives/*/material", List::Materials},
    {List::Meshes, "primitives/*/extensions/KHR_draco_mesh_compression/bufferView", List::Views},
    {List::Meshes, "primitives/*/extensions/KHR_materials_variants/mappings/*/material",
     List::Materials},
    {List::Meshes, "primitives/*/extensions/KHR_materials_variants/mappings/*/variants/*",
     List::Variants},
    {List::Textures, "sampler", List::Samplers},
    {List::Textures, "source", List::Images},
    {List::Textures, "extensions/EXT_texture_avif/source", List::Images},
    {List::Textures, "extensions/EXT_texture_webp/source", List::Images},
    {List::Textures, "extensions/KHR_texture_basisu/source", List::Images},
    {List::Textures, "extensions/MSFT_texture_dds/source", List::Images},
    {List::Images, "bufferView", List::Views},
    {List::Accessors, "bufferView", List::Views},
    {List::Accessors, "sparse/indices/bufferView", List::Views},
    {List::Accessors, "sparse/values/bufferView", List::Views},
};

constexpr std::string_view pointer_in_channel = "target/extensions/KHR_animation_pointer/pointer";

void each_match(Json& from, std::string_view path, FunctionRef<void(Json&)> visit) {
  if (path.empty()) {
    visit(from);
    return;
  }
  const auto [key, rest] = split_path(path);
  if (key != "*") {
    if (has(from, key)) each_match(make_field(from, key), rest, visit);
    return;
  }
  if (!from.is_structured()) fail("a {} stands where a list belongs", from.type_name());
  for (Json& item : from) each_match(item, rest, visit);
}

/// glTF and all of Khronos's material extensions end the name of a texture's use in "Texture".
void each_texture_index(Json& from, FunctionRef<void(Json&)> visit) {
  if (!from.is_object()) return;
  for (auto& [key, value] : from.get_ref<Json::object_t&>()) {
    if (key.ends_with("Texture")) {
      each_match(value, "index", visit);
    } else if (key == "pbrMetallicRoughness" || key == "extensions" || is_known_extension(key)) {
      each_texture_index(value, visit);
    }
  }
}

/// KHR_animation_pointer's "/materials/2/emissiveFactor", taken apart.
struct Pointer {
  List list;
  size_t index = 0;
  std::string rest;
};

std::optional<Pointer> pointer_of(const Json& channel) {
  const std::string spelling = words(channel, pointer_in_channel);
  for (const List list : all_lists) {
    const std::string prefix = text("/{}/", path_of(list));
    if (!spelling.starts_with(prefix)) continue;
    size_t index = 0;
    const char* end = spelling.data() + spelling.size();
    const auto [rest, error] = std::from_chars(spelling.data() + prefix.size(), end, index);
    if (error == std::errc() && *rest == '/') return Pointer{list, index, {rest + 1, end}};
  }
  return {};
}

void each_extension(const Json& from, FunctionRef<void(const std::string&, const Json&)> visit) {
  if (!from.is_structured()) return;
  for (auto item = from.begin(); item != from.end(); ++item) {
    if (from.is_object() && item.key() == "extras") continue;
    if (from.is_object() && item.key() == "extensions" && item->is_object()) {
      for (const auto& [name, content] : members(*item, "")) visit(name, content);
    }
    each_extension(*item, visit);
  }
}

}  // namespace

void renumber_references(List list, Json& entry, FunctionRef<size_t(List, size_t)> renumber) {
  for (const Reference& reference : references) {
    if (reference.from != list) continue;
    each_match(entry, reference.path,
               [&](Json& index) { index = renumber(reference.to, whole(index, "")); });
  }
  if (list == List::Materials) {
    each_texture_index(entry,
                       [&](Json& index) { index = renumber(List::Textures, whole(index, "")); });
  }
  if (list == List::Animations) {
    each_match(entry, "channels/*", [&](Json& channel) {
      if (const auto pointer = pointer_of(channel)) {
        make_field(channel, pointer_in_channel) =
            text("/{}/{}/{}", path_of(pointer->list), renumber(pointer->list, pointer->index),
                 pointer->rest);
      }
    });
  }
}

void visit_references(List list, const Json& entry, FunctionRef<void(List, size_t)> visit) {
  Json copy = entry;
  renumber_references(list, copy, [&](List to, size_t index) {
    visit(to, index);
    return index;
  });
}

bool is_known_extension(std::string_view name) {
  constexpr std::string_view known[] = {
      "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_avif",
      "EXT_texture_webp",        "KHR_animation_pointer",   "KHR_draco_mesh_compression",
      "KHR_lights_punctual",     "KHR_mesh_quantization",   "KHR_meshopt_compression",
      "KHR_node_visibility",     "KHR_texture_basisu",      "KHR_texture_transform",
      "MSFT_texture_dds"};
  return name.starts_with("KHR_materials_") || std::ranges::count(known, name) != 0;
}

void visit_extensions(const Document& document,
                      FunctionRef<void(const std::string&, const Json&)> visit) {
  each_extension(document.root, visit);
  for (const Json::array_t& list : document.lists) {
    for (const Json& entry : list) each_extension(entry, visit);
  }
}

std::vector<std::string> unknown_extensions(const Document& document) {
  std::set<std::string> names;
  visit_extensions(document, [&](const std::string& name, const Json& /*content*/) {
    if (!is_known_extension(name)) names.insert(name);
  });
  return {names.begin(), names.end()};
}

std::optional<AnimatedProperty> animated_property(const Json& channel) {
  if (has(channel, "target/node")) {
    return AnimatedProperty{whole(channel, "target/node"), words(channel, "target/path")};
  }
  const auto pointer = pointer_of(channel);
  if (!pointer || pointer->list != List::Nodes) return {};
  return AnimatedProperty{pointer->index, std::string(split_path(pointer->rest).first)};
}

}  // namespace moulage::gltf
