#include "moulage/formats/gltf/hierarchy.h"

#include <algorithm>
#include <set>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/transform.h"

namespace moulage::gltf {

Hierarchy::Hierarchy(const Document& document) {
  const Json::array_t& nodes = document[List::Nodes];
  parent.assign(nodes.size(), no_entry);
  for (size_t node = 0; node < nodes.size(); ++node) {
    at_place(place_of(List::Nodes, node), [&] {
      parent_from_node.push_back(transform_of(nodes[node]));
      for (const Json& index : items(nodes[node], "children")) {
        const size_t child = whole(index, "");
        if (parent[child] != no_entry) {
          fail("nodes[{}] is already a child of nodes[{}]; nodes must form trees, with no cycle",
               child, parent[child]);
        }
        parent[child] = node;
      }
    });
  }
  root.assign(nodes.size(), no_entry);
  world_from_node = parent_from_node;
  for (size_t top = 0; top < nodes.size(); ++top) {
    if (parent[top] != no_entry) continue;
    for (const size_t node : subtree_of(document, top)) {
      root[node] = top;
      if (node != top)
        world_from_node[node] = world_from_node[parent[node]] * parent_from_node[node];
    }
  }
  if (const auto stray = std::ranges::find(root, no_entry); stray != root.end()) {
    fail("nodes[{}]: its ancestors form a cycle", stray - root.begin());
  }
}

bool Hierarchy::is_within(size_t node, size_t ancestor) const {
  while (node != no_entry && node != ancestor) node = parent[node];
  return node == ancestor;
}

std::vector<size_t> Hierarchy::roots_of(const Json& scene) const {
  std::vector<size_t> roots;
  std::set<size_t> seen;
  for (const Json& index : items(scene, "nodes")) {
    const size_t top = root[whole(index, "")];
    if (seen.insert(top).second) roots.push_back(top);
  }
  return roots;
}

std::vector<size_t> subtree_of(const Document& document, size_t node) {
  std::vector<size_t> order;
  std::vector<size_t> waiting = {node};
  while (!waiting.empty()) {
    order.push_back(waiting.back());
    waiting.pop_back();
    const Json::array_t& children = items(document[List::Nodes][order.back()], "children");
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      waiting.push_back(whole(*child, ""));
    }
  }
  return order;
}

}  // namespace moulage::gltf
