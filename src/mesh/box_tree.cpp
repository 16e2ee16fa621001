#include "moulage/mesh/box_tree.h"

#include <algorithm>

namespace moulage {

BoxTree::BoxTree(std::span<const Box> boxes)
    : node_of_item_(boxes.size()), built_size_(boxes.size()) {
  if (boxes.empty()) return;
  std::vector<Entry> entries(boxes.size());
  for (uint32_t item = 0; item < boxes.size(); ++item) {
    entries[item] = {boxes[item].empty() ? Vec3(0) : boxes[item].center(), item};
  }
  nodes_.reserve(2 * boxes.size());
  root_ = build(entries, boxes);
}

uint32_t BoxTree::build(std::span<Entry> entries, std::span<const Box> boxes) {
  if (entries.size() == 1) {
    nodes_.push_back({.box = boxes[entries[0].item], .item = entries[0].item});
    return node_of_item_[entries[0].item] = nodes_.size() - 1;
  }
  Box centers;
  for (const Entry& entry : entries) centers.add(entry.center);
  const Vec3 size = centers.size();
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const size_t half = entries.size() / 2;
  // Ties go by item, so that every standard library makes the same tree.
  std::ranges::nth_element(entries, entries.begin() + half, {}, [&](const Entry& entry) {
    return std::pair(entry.center[axis], entry.item);
  });
  const uint32_t first = build(entries.first(half), boxes);
  return join(first, build(entries.subspan(half), boxes));
}

uint32_t BoxTree::join(uint32_t first, uint32_t second) {
  Node node{.box = nodes_[first].box, .children = {first, second}};
  node.box.add(nodes_[second].box);
  nodes_.push_back(node);
  return nodes_[first].parent = nodes_[second].parent = nodes_.size() - 1;
}

void BoxTree::refit(std::span<const uint32_t> items) {
  if (items.empty()) return;
  stale_.resize(nodes_.size());
  for (const uint32_t item : items) {
    uint32_t index = nodes_[node_of_item_[item]].parent;
    for (; index != no_index && !stale_[index]; index = nodes_[index].parent) stale_[index] = 1;
  }
  if (stale_[root_]) refit_below(root_);
}

void BoxTree::refit_below(uint32_t index) {
  stale_[index] = 0;
  Box box;
  for (const uint32_t child : nodes_[index].children) {
    if (stale_[child]) refit_below(child);
    box.add(nodes_[child].box);
  }
  nodes_[index].box = box;
}

void BoxTree::add(const Box& box) {
  const auto item = static_cast<uint32_t>(size());
  // Insertions unbalance the tree, so it is built anew each time it has grown by a quarter.
  if (item >= built_size_ + built_size_ / 4) {
    std::vector<Box> boxes(item + 1, box);
    for (uint32_t old = 0; old < item; ++old) boxes[old] = this->box(old);
    *this = BoxTree(boxes);
    return;
  }

  const auto distance = [&](uint32_t index) {
    const Box& other = nodes_[index].box;
    return std::pair(other.distance_squared(box.center()),
                     length_squared(other.center() - box.center()));
  };
  uint32_t sibling = root_;
  while (nodes_[sibling].item == no_index) {
    const auto [first, second] = nodes_[sibling].children;
    sibling = distance(second) < distance(first) ? second : first;
  }
  const uint32_t parent = nodes_[sibling].parent;
  node_of_item_.push_back(nodes_.size());
  nodes_.push_back({.box = box, .item = item});
  const uint32_t pair = join(sibling, node_of_item_[item]);
  nodes_[pair].parent = parent;
  nodes_[parent].children[nodes_[parent].children[1] == sibling] = pair;
  refit({&item, 1});
}

}  // namespace moulage
