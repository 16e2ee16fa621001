#include "moulage/mesh/box_tree.h"

#include <hwy/highway.h>

#include <algorithm>

namespace moulage {
namespace {

// A corner is its x and y, and its y and z. Those fill the narrowest vector, so there is nothing to
// dispatch on, and their least and greatest take no branches.
namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::Full128<double> two;

HWY_INLINE auto two_of(const Vec3& corner, int first) { return hn::LoadU(two, &corner.x + first); }

HWY_INLINE double squared_gap(const Box& box, const Vec3& point) {
  const auto squares = [&](int first) {
    const auto at = two_of(point, first);
    const auto gap =
        hn::Max(hn::Max(two_of(box.min, first) - at, at - two_of(box.max, first)), hn::Zero(two));
    return gap * gap;
  };
  const auto xy = squares(0), yz = squares(1);
  return hn::GetLane(xy + yz + hn::InterleaveUpper(two, yz, yz));
}

/// Makes `box` the union of two, and returns whether that changed it.
HWY_INLINE bool unite(const Box& a, const Box& b, Box& box) {
  const auto low_xy = hn::Min(two_of(a.min, 0), two_of(b.min, 0));
  const auto low_yz = hn::Min(two_of(a.min, 1), two_of(b.min, 1));
  const auto high_xy = hn::Max(two_of(a.max, 0), two_of(b.max, 0));
  const auto high_yz = hn::Max(two_of(a.max, 1), two_of(b.max, 1));
  const auto differs = hn::Or(hn::Or(low_xy != two_of(box.min, 0), low_yz != two_of(box.min, 1)),
                              hn::Or(high_xy != two_of(box.max, 0), high_yz != two_of(box.max, 1)));
  hn::StoreU(low_xy, two, &box.min.x);
  hn::StoreU(low_yz, two, &box.min.y);
  hn::StoreU(high_xy, two, &box.max.x);
  hn::StoreU(high_yz, two, &box.max.y);
  return !hn::AllFalse(two, differs);
}

}  // namespace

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
  for (const uint32_t item : items) refit_above(node_of_item_[item]);
}

void BoxTree::refit_above(uint32_t index) {
  Node* nodes = nodes_.data();
  for (index = nodes[index].parent; index != no_index; index = nodes[index].parent) {
    const auto [first, second] = nodes[index].children;
    if (!unite(nodes[first].box, nodes[second].box, nodes[index].box)) break;
  }
}

std::span<BoxTree::Near> BoxTree::find_near(const Vec3& point, double distance_squared,
                                            std::vector<Near>& scratch) const {
  if (nodes_.empty()) return {};
  // A queue of nodes, which every child is written to and only the near ones stay in. So nothing
  // branches on a distance. Items gather behind its head.
  const Node* nodes = nodes_.data();
  const Vec3 held = point;
  size_t found = 0, head = 0, tail = 0;
  const auto offer = [&](uint32_t index) {
    const double gap = squared_gap(nodes[index].box, held);
    scratch[tail] = {gap, index};
    tail += gap < distance_squared;
  };
  if (scratch.empty()) scratch.resize(64);
  for (offer(root_); head < tail; ++head) {
    const Node& node = nodes[scratch[head].item];
    if (node.item != no_index) {
      scratch[found++] = {scratch[head].distance_squared, node.item};
      continue;
    }
    if (tail + 2 > scratch.size()) scratch.resize(2 * tail + 2);
    offer(node.children[0]);
    offer(node.children[1]);
  }
  return {scratch.data(), found};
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
  refit_above(pair);
}

}  // namespace moulage
