#include "moulage/formats/gltf/write_nodes.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/references.h"
#include "moulage/formats/gltf/transform.h"

namespace moulage::gltf {
namespace {

const ImportedNode* imported_node(const Object& object) {
  const ImportedFile* file = file_of(object.origin);
  return file ? &file->nodes[object.origin.index] : nullptr;
}

bool nearly_equal(const Mat4& a, const Mat4& b) {
  const double size = length(a[0]) + length(a[1]) + length(a[2]) + length(a[3]);
  for (int column = 0; column < 4; ++column) {
    if (length(a[column] - b[column]) > 1e-6 * size) return false;
  }
  return true;
}

void set_indices(Json& entry, std::string_view key, const std::vector<size_t>& indices) {
  set_field(entry, key, indices, Json::array());
}

/// Drops those channels, and the samplers that only they used. Returns whether there were any.
bool drop_channels(Json& animation, FunctionRef<bool(const Json&)> is_dropped) {
  Json::array_t channels = items(animation, "channels");
  if (std::erase_if(channels, is_dropped) == 0) return false;
  const Json::array_t& old = items(animation, "samplers");
  Json::array_t samplers;
  std::map<size_t, size_t> new_index;
  for (Json& channel : channels) {
    const auto [known, is_new] = new_index.try_emplace(whole(channel, "sampler"), samplers.size());
    if (known->first >= old.size()) fail("a channel's sampler {} is out of range", known->first);
    if (is_new) samplers.push_back(old[known->first]);
    channel["sampler"] = known->second;
  }
  animation["channels"] = std::move(channels);
  animation["samplers"] = std::move(samplers);
  return true;
}

class NodeWriter {
 public:
  NodeWriter(MergedFiles& merged, const Scene& scene, std::span<const NodeContent> contents,
             Sweeper& sweeper, const Context& context)
      : merged_(merged),
        document_(merged.document),
        scene_(scene),
        objects_(scene.objects()),
        contents_(contents),
        sweeper_(sweeper),
        context_(context),
        before_(document_),
        node_(contents.size()),
        outermost_(contents.size()) {}

  std::vector<size_t> write() {
    assign_nodes();
    for (const ObjectId id : objects_) write_content(id);
    link();
    drop_broken_skins();
    drop_broken_animation();
    for (const ObjectId id : objects_) write_transform(id);
    link();

    const Hierarchy after(document_);
    for (Json& other : document_[List::Scenes]) {
      std::vector<size_t> roots = after.roots_of(other);
      std::erase_if(roots, [&](size_t node) { return removed_.contains(node); });
      set_indices(other, "nodes", roots);
    }
    for (const ObjectId id : objects_) check_skin_placement(id, after);
    return node_;
  }

 private:
  Json& entry_of(ObjectId id) { return document_[List::Nodes][node_[id]]; }

  [[nodiscard]] std::string name_of(size_t node) const {
    const auto shown = std::ranges::find(objects_, node, [&](ObjectId id) { return node_[id]; });
    return shown == objects_.end() ? place_of(List::Nodes, node) : scene_[*shown].name;
  }

  /// An imported object has its own node, unless it is a copy of another that took it.
  void assign_nodes() {
    for (const ImportedFile* file : merged_.files()) {
      for (size_t index = 0; index < file->nodes.size(); ++index) {
        if (file->nodes[index].is_object)
          removed_.insert(merged_.index_of(*file, List::Nodes, index));
      }
    }
    for (const ObjectId id : objects_) {
      const size_t stored = merged_.index_of(List::Nodes, scene_[id].origin);
      node_[id] = stored;
      if (removed_.erase(stored) == 0) {
        node_[id] = document_.add(
            List::Nodes, stored == no_entry ? Json::object() : document_[List::Nodes][stored]);
      }
      outermost_[id] = node_[id];
    }
    for (const size_t node : removed_) {
      document_[List::Nodes][node] = Json::object();
      sweeper_.remove(List::Nodes, node);
    }
  }

  void write_content(ObjectId id) {
    const Object& object = scene_[id];
    const ImportedNode* imported = imported_node(object);
    const NodeContent& content = contents_[id];
    Json& entry = entry_of(id);
    if (!imported || imported->name != object.name) set_field(entry, "name", object.name, "");
    set_field(entry, "mesh", content.mesh, no_entry);
    if (content.lost_morphs) {
      context_.warn(text("\"{}\" no longer has the morph targets that it came with", object.name));
      entry.erase("weights");
      lost_morphs_.insert(node_[id]);
    }
    if (content.mesh == no_entry || object.instances.empty()) {
      if (imported && !imported->instances.empty()) erase_field(entry, instancing_path);
    } else if (!imported || imported->instances != object.instances) {
      write_instances(entry, object, imported ? imported->instances.size() : 0);
    }
  }

  void write_instances(Json& entry, const Object& object, size_t stored_count) {
    std::vector<Trs> copies;
    bool sheared = false;
    for (const Mat4& instance : object.instances) {
      sheared = sheared || factored(instance).inner;
      copies.push_back(without_shear(instance));
    }
    if (sheared) context_.warn(text("the instances of \"{}\" lose their shear", object.name));

    Json& attributes = make_field(entry, instancing_path)["attributes"];
    if (copies.size() != stored_count) {
      for (const auto& [name, accessor] : members(attributes, "")) {
        if (name.starts_with('_')) {
          context_.warn(text("the instances of \"{}\" lose their {}", object.name, name));
        }
      }
      attributes = Json::object();
    }
    const auto write = [&]<class Vector>(const char* name, Vector Trs::* member) {
      std::vector<float> values;
      for (const Trs& copy : copies) {
        for (int i = 0; i < Vector::length(); ++i) values.push_back((copy.*member)[i]);
      }
      attributes[name] = add_accessor(
          document_, encode_rows(std::move(values), Vector::length(), {}), AccessorUse::Instances);
    };
    write("TRANSLATION", &Trs::translation);
    write("ROTATION", &Trs::rotation);
    write("SCALE", &Trs::scale);
    document_.declare(split_path(instancing_path).second);
  }

  void link() {
    std::map<ObjectId, std::vector<size_t>> children;
    for (const ObjectId id : objects_) children[scene_[id].parent].push_back(outermost_[id]);
    for (const ObjectId id : objects_) set_indices(entry_of(id), "children", children[id]);
    Json& shown = document_[List::Scenes][whole(document_.root, "scene", 0)];
    set_indices(shown, "nodes", children[no_object]);
  }

  /// Why a node cannot keep its skin, or nothing.
  [[nodiscard]] std::string_view skin_fault(const Json& node, const Hierarchy& now) const {
    if (!has(node, "mesh")) return "it has no mesh";
    for (const Json& primitive :
         items(document_[List::Meshes][whole(node, "mesh")], "primitives")) {
      if (!has(primitive, "attributes/JOINTS_0")) return "its mesh has no joint weights";
    }
    const Json::array_t& joints = items(document_[List::Skins][whole(node, "skin")], "joints");
    for (const Json& index : joints) {
      const size_t joint = whole(index, "");
      const size_t first = whole(joints[0], "");
      if (removed_.contains(joint)) return "some of its joints are not being written";
      if (now.root[joint] != now.root[first] && before_.root[joint] == before_.root[first]) {
        return "its joints no longer share a root";
      }
    }
    return {};
  }

  void drop_broken_skins() {
    const Hierarchy now(document_);
    for (size_t index = 0; index < document_[List::Nodes].size(); ++index) {
      Json& node = document_[List::Nodes][index];
      const std::string_view fault = has(node, "skin") ? skin_fault(node, now) : "";
      if (fault.empty()) continue;
      context_.warn(text("\"{}\" is written without its skin: {}", name_of(index), fault));
      node.erase("skin");
    }
    for (size_t index = 0; index < document_[List::Skins].size(); ++index) {
      Json& skin = document_[List::Skins][index];
      const size_t skeleton = whole(skin, "skeleton", no_entry);
      bool left_skeleton = removed_.contains(skeleton);
      for (const Json& entry : items(skin, "joints")) {
        const size_t joint = whole(entry, "");
        if (removed_.contains(joint)) sweeper_.remove(List::Skins, index);
        left_skeleton = left_skeleton ||
                        (!now.is_within(joint, skeleton) && before_.is_within(joint, skeleton));
      }
      if (left_skeleton) skin.erase("skeleton");
    }
  }

  void drop_broken_animation() {
    for (size_t index = 0; index < document_[List::Animations].size(); ++index) {
      Json& animation = document_[List::Animations][index];
      const bool changed = drop_channels(animation, [&](const Json& channel) {
        const auto property = animated_property(channel);
        if (!property) return false;
        const auto& [node, name] = *property;
        if (name == "translation" || name == "rotation" || name == "scale") moving_.insert(node);
        return removed_.contains(node) || (name == "weights" && lost_morphs_.contains(node));
      });
      if (!changed) continue;
      const bool empty = items(animation, "channels").empty();
      if (empty) sweeper_.remove(List::Animations, index);
      context_.warn(text("{} animation \"{}\" is left out, since what it drives is gone",
                         empty ? "the" : "part of the",
                         words(animation, "name", std::to_string(index))));
    }
  }

  [[nodiscard]] Mat4 node_from_object(ObjectId id) {
    if (id == no_object) return Mat4(1);
    const ImportedNode* imported = imported_node(scene_[id]);
    if (imported && has(entry_of(id), "skin")) return imported->node_from_object;
    return Trs{.translation = -contents_[id].mesh_origin}.matrix();
  }

  [[nodiscard]] bool stands_as_stored(ObjectId id) {
    const Object& object = scene_[id];
    const ImportedNode* imported = imported_node(object);
    if (!imported) return false;
    const Mat4 parent_offset =
        imported->parent == no_entry
            ? Mat4(1)
            : file_of(object.origin)->nodes[imported->parent].node_from_object;
    return object.parent_from_object == imported->parent_from_object &&
           node_from_object(id) == imported->node_from_object &&
           node_from_object(object.parent) == parent_offset;
  }

  void write_transform(ObjectId id) {
    if (stands_as_stored(id)) return;
    const Object& object = scene_[id];
    const Mat4 parent_from_node =
        node_from_object(object.parent) * object.parent_from_object * inverse(node_from_object(id));
    // Animation replaces a node's own transform, so the move of an animated one goes around it.
    if (moving_.contains(node_[id]) && is_invertible(before_.parent_from_node[node_[id]])) {
      const auto [outer, inner] =
          factored(parent_from_node * inverse(before_.parent_from_node[node_[id]]));
      if (inner) wrap(id, *inner);
      wrap(id, outer);
      return;
    }
    const auto [outer, inner] = factored(parent_from_node);
    set_transform(entry_of(id), inner.value_or(outer));
    if (inner) wrap(id, outer);
  }

  void wrap(ObjectId id, const Trs& transform) {
    Json entry = Json::object();
    set_transform(entry, transform);
    set_indices(entry, "children", {outermost_[id]});
    outermost_[id] = document_.add(List::Nodes, std::move(entry));
  }

  void check_skin_placement(ObjectId id, const Hierarchy& after) {
    const ImportedNode* imported = imported_node(scene_[id]);
    if (!imported || !has(entry_of(id), "skin")) return;
    const Json& skin = document_[List::Skins][whole(entry_of(id), "skin")];
    const Mat4 by_joints = after.world_from_node[whole(items(skin, "joints").at(0), "")] *
                           imported->first_joint_from_object;
    if (!nearly_equal(by_joints, scene_.world_from_object(id))) {
      context_.warn(
          text("\"{}\" is skinned, so viewers will show it where its joints are; move the "
               "mesh and its joints together",
               scene_[id].name));
    }
  }

  const MergedFiles& merged_;
  Document& document_;
  const Scene& scene_;
  const std::vector<ObjectId> objects_;
  std::span<const NodeContent> contents_;
  Sweeper& sweeper_;
  const Context& context_;
  const Hierarchy before_;
  std::vector<size_t> node_;       ///< By ObjectId
  std::vector<size_t> outermost_;  ///< By ObjectId: its node, or the last that was put around it
  std::set<size_t> removed_;
  std::set<size_t> lost_morphs_;
  std::set<size_t> moving_;  ///< Nodes whose transforms are animated
};

}  // namespace

std::vector<size_t> write_nodes(MergedFiles& merged, const Scene& scene,
                                std::span<const NodeContent> contents, Sweeper& sweeper,
                                const Context& context) {
  return NodeWriter(merged, scene, contents, sweeper, context).write();
}

}  // namespace moulage::gltf
