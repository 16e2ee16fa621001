#pragma once

#include <vector>

#include "moulage/core/math.h"
#include "moulage/formats/gltf/document.h"

namespace moulage::gltf {

inline constexpr size_t no_entry = static_cast<size_t>(-1);

/// The forest that a document's nodes form.
struct Hierarchy {
  /// Throws for a cycle, and for a node with two parents.
  explicit Hierarchy(const Document& document);

  std::vector<size_t> parent;  ///< no_entry for a root
  std::vector<size_t> root;
  std::vector<Mat4> parent_from_node;
  std::vector<Mat4> world_from_node;

  [[nodiscard]] bool is_within(size_t node, size_t ancestor) const;
  /// The roots of a scene's nodes, each once. Some exporters list every node in a scene.
  [[nodiscard]] std::vector<size_t> roots_of(const Json& scene) const;
};

/// The node and all below it, each before its children. They must form no cycle.
[[nodiscard]] std::vector<size_t> subtree_of(const Document& document, size_t node);

}  // namespace moulage::gltf
