#pragma once

#include <span>
#include <utility>
#include <vector>

#include "moulage/core/math.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// A binary tree over items' boxes, which follows them as they move and as more are added.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  [[nodiscard]] size_t size() const { return node_of_item_.size(); }
  [[nodiscard]] Box bounds() const { return nodes_.empty() ? Box() : nodes_[root_].box; }
  [[nodiscard]] const Box& box(uint32_t item) const { return nodes_[node_of_item_[item]].box; }

  /// Threads may set distinct items at once. Queries are wrong until refit() is told of them.
  void set_box(uint32_t item, const Box& box) { nodes_[node_of_item_[item]].box = box; }
  void refit(std::span<const uint32_t> items);
  /// Adds item size().
  void add(const Box& box);

  struct Near {
    double distance_squared;  ///< To its box
    uint32_t item;
  };
  /// The items whose boxes are nearer to the point than that, in no order. They lie in `scratch`.
  [[nodiscard]] std::span<Near> find_near(const Vec3& point, double distance_squared,
                                          std::vector<Near>& scratch) const;

  /// Calls visit(item) for each item whose box, and every box above it, is `wanted`.
  template <class Wanted, class Visit>
  void for_each(const Wanted& wanted, const Visit& visit) const {
    const auto descend = [&](const auto& self, const Node& node) -> void {
      if (node.item != no_index) return visit(node.item);
      for (const uint32_t child : node.children) {
        if (wanted(nodes_[child].box)) self(self, nodes_[child]);
      }
    };
    if (!nodes_.empty() && wanted(nodes_[root_].box)) descend(descend, nodes_[root_]);
  }

  /// Calls visit(item), nearer boxes first, for each whose distance(box) is at most `limit`, which
  /// `visit` may lower. An infinite distance is never visited.
  template <class Distance, class Visit>
  void search(const Distance& distance, const double& limit, const Visit& visit) const {
    const auto descend = [&](const auto& self, uint32_t index, double how_far) -> void {
      if (how_far > limit || how_far == infinity) return;
      const Node& node = nodes_[index];
      if (node.item != no_index) return visit(node.item);
      const double far[2] = {distance(nodes_[node.children[0]].box),
                             distance(nodes_[node.children[1]].box)};
      const int first = far[1] < far[0];
      self(self, node.children[first], far[first]);
      self(self, node.children[1 - first], far[1 - first]);
    };
    if (!nodes_.empty()) descend(descend, root_, distance(nodes_[root_].box));
  }

 private:
  struct Node {
    Box box;
    uint32_t parent = no_index;
    uint32_t item = no_index;  ///< no_index for a node with children
    uint32_t children[2]{};
  };
  struct Entry {
    Vec3 center;
    uint32_t item;
  };

  uint32_t build(std::span<Entry> entries, std::span<const Box> boxes);
  uint32_t join(uint32_t first, uint32_t second);
  void refit_above(uint32_t index);

  std::vector<Node> nodes_;
  std::vector<uint32_t> node_of_item_;
  uint32_t root_ = 0;
  size_t built_size_ = 0;
};

}  // namespace moulage
