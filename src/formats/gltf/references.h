#pragma once

#include "moulage/core/function_ref.h"
#include "moulage/formats/gltf/document.h"

/// All that we know about which numbers in a glTF are indices. Checking, merging and dropping what
/// is stale all rest on this.
namespace moulage::gltf {

/// Replaces each index that an entry of `list` holds with renumber(its list, index).
void renumber_references(List list, Json& entry, FunctionRef<size_t(List, size_t)> renumber);

/// Calls visit(its list, index) on each index that an entry of `list` holds.
void visit_references(List list, const Json& entry, FunctionRef<void(List, size_t)> visit);

/// Whether those two see every index in this extension.
[[nodiscard]] bool is_known_extension(std::string_view name);

/// Calls visit(name, content) on each use of an extension in the document.
void visit_extensions(const Document& document,
                      FunctionRef<void(const std::string&, const Json&)> visit);

/// The extensions in use that may hold indices we cannot see.
[[nodiscard]] std::vector<std::string> unknown_extensions(const Document& document);

/// What an animation channel drives.
struct AnimatedProperty {
  size_t node = 0;
  std::string name;  ///< Such as "rotation" or "weights"
};

/// Nothing if the channel does not drive a node.
[[nodiscard]] std::optional<AnimatedProperty> animated_property(const Json& channel);

}  // namespace moulage::gltf
