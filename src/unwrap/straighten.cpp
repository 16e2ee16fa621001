#include "moulage/unwrap/straighten.h"

#include <algorithm>
#include <map>

namespace moulage::atlas {
namespace {

/// How many triangles a seam may move across.
constexpr int reach = 8;

/// The least cut through a band of triangles about one seam, by Dinic's maximum flow.
class Band {
 public:
  Band(const Patch& patch, std::span<uint32_t> labels)
      : patch_(patch), labels_(labels), places_(patch.size(), no_index) {}

  /// `seam` holds corners that were on the seam between the two labels.
  void straighten(std::array<uint32_t, 2> pair, std::span<const uint32_t> seam) {
    nodes_.clear();
    gather(pair, seam, 0);
    gather(pair, seam, 1);
    for (Node& node : nodes_) {
      for (uint32_t k = 0; k < 3; ++k) {
        const HalfEdge& edge = patch_.edges[3 * node.triangle + k];
        if (edge.twin == no_index || places_[edge.twin / 3] == no_index) continue;
        node.arcs[k] = {places_[edge.twin / 3], edge.twin % 3,
                        edge.kind == EdgeKind::Inner ? 1e9f : edge.cost};
      }
    }
    while (find_levels()) {
      for (const uint32_t source : sources_) {
        while (push(source, 1e9f) > 0) {
        }
      }
    }
    for (const Node& node : nodes_) {
      if (node.role == Role::Free) labels_[node.triangle] = pair[node.level < 0];
      places_[node.triangle] = no_index;
    }
  }

 private:
  enum class Role : uint8_t { Free, Source, Sink };
  struct Arc {
    uint32_t to = 0, back = 0;
    float room = 0;
  };
  struct Node {
    uint32_t triangle;
    int level;  ///< From the seam while gathering; then from the sources, or −1 if out of reach
    Role role = Role::Free;
    uint32_t next_arc = 0;
    std::array<Arc, 3> arcs{};
  };

  /// Adds one side of the band. The far half of a narrow region stays put, so that none vanishes.
  void gather(std::array<uint32_t, 2> pair, std::span<const uint32_t> seam, int side) {
    const size_t first = nodes_.size();
    const auto add = [&](uint32_t triangle, int level) {
      if (labels_[triangle] != pair[side] || places_[triangle] != no_index) return;
      places_[triangle] = nodes_.size();
      nodes_.push_back({triangle, level});
    };
    for (const uint32_t corner : seam) {
      add(corner / 3, 0);
      add(patch_.edges[corner].twin / 3, 0);
    }
    for (size_t i = first; i < nodes_.size() && nodes_[i].level < 2 * reach; ++i) {
      for (uint32_t k = 0; k < 3; ++k) {
        const uint32_t twin = patch_.edges[3 * nodes_[i].triangle + k].twin;
        if (twin != no_index) add(twin / 3, nodes_[i].level + 1);
      }
    }
    if (nodes_.size() == first) return;
    const int rim = nodes_.back().level / 2;
    for (; nodes_.back().level > rim; nodes_.pop_back()) places_[nodes_.back().triangle] = no_index;
    for (Node& node : std::span(nodes_).subspan(first)) {
      if (node.level == rim || is_held(node.triangle)) node.role = side ? Role::Sink : Role::Source;
    }
  }

  /// Whether it has a hard edge, or is part of a polygon that reaches out of the band.
  [[nodiscard]] bool is_held(uint32_t triangle) const {
    return std::ranges::any_of(
        std::span(patch_.edges).subspan(size_t{3} * triangle, 3), [&](const HalfEdge& edge) {
          return edge.twin != no_index &&
                 (edge.kind == EdgeKind::Hard ||
                  (edge.kind == EdgeKind::Inner && places_[edge.twin / 3] == no_index));
        });
  }

  /// Says whether any more can flow.
  bool find_levels() {
    sources_.clear();
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
      nodes_[i].level = nodes_[i].role == Role::Source ? 0 : -1;
      nodes_[i].next_arc = 0;
      if (nodes_[i].level == 0) sources_.push_back(i);
    }
    queue_ = sources_;
    bool arrived = false;
    for (size_t i = 0; i < queue_.size(); ++i) {
      const Node& node = nodes_[queue_[i]];
      arrived |= node.role == Role::Sink;
      for (const Arc& arc : node.arcs) {
        if (arc.room <= 0 || nodes_[arc.to].level >= 0 || node.role == Role::Sink) continue;
        nodes_[arc.to].level = node.level + 1;
        queue_.push_back(arc.to);
      }
    }
    return arrived;
  }

  float push(uint32_t index, float most) {
    Node& node = nodes_[index];
    if (node.role == Role::Sink) return most;
    for (; node.next_arc < 3; ++node.next_arc) {
      Arc& arc = node.arcs[node.next_arc];
      if (arc.room <= 0 || nodes_[arc.to].level != node.level + 1) continue;
      if (const float flow = push(arc.to, std::min(most, arc.room)); flow > 0) {
        arc.room -= flow;
        nodes_[arc.to].arcs[arc.back].room += flow;
        return flow;
      }
    }
    return 0;
  }

  const Patch& patch_;
  std::span<uint32_t> labels_;
  std::vector<uint32_t> places_;  ///< Each triangle's node
  std::vector<Node> nodes_;
  std::vector<uint32_t> sources_, queue_;
};

}  // namespace

void straighten_seams(const Patch& patch, std::span<uint32_t> labels, const Context& context) {
  std::map<std::array<uint32_t, 2>, std::vector<uint32_t>> seams;
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    const uint32_t twin = patch.edges[c].twin;
    if (twin != no_index && labels[c / 3] < labels[twin / 3]) {
      seams[{labels[c / 3], labels[twin / 3]}].push_back(c);
    }
  }
  Band band(patch, labels);
  for (const auto& [pair, seam] : seams) {
    context.check_cancelled();
    band.straighten(pair, seam);
  }
}

}  // namespace moulage::atlas
