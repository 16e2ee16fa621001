#include "moulage/unwrap/cluster.h"

#include <algorithm>
#include <numeric>

namespace moulage::atlas {
namespace {

/// The least length of a region's mean normal. A cap that reaches 45° from its pole has 0.85.
constexpr float least_flatness = 0.85f;
/// The least cosine between the normals of two regions that join.
constexpr float least_agreement = 0.5f;
/// Below this share of the surface, how a region faces is noise.
constexpr float grain_area = 5e-5f;
/// What size costs beside bending. It makes regions grow evenly.
constexpr float size_weight = 0.05f;

struct Region {
  Vec3f facing{0};  ///< The sum of its area vectors
  float area = 0;
  float perimeter = 0;
  uint32_t triangles = 0;
  bool has_hard_edge = false;
};

struct Link {
  uint32_t a, b;  ///< Regions; a < b
  float length;
  float seam;  ///< Infinite if any of it is hard
};

float price(const Region& a, const Region& b, const Link& link) {
  constexpr float never = std::numeric_limits<float>::infinity();
  if (link.seam == never || a.triangles + b.triangles > most_triangles) return never;
  const float size_a = length(a.facing), size_b = length(b.facing),
              size = length(a.facing + b.facing);
  const float shorter = std::min(a.perimeter, b.perimeter);
  const bool is_grain = std::min(a.area, b.area) < grain_area && link.length > 0.2f * shorter;
  if (!is_grain && (size < least_flatness * (a.area + b.area) ||
                    dot(a.facing, b.facing) < least_agreement * size_a * size_b)) {
    return never;
  }
  const float bend = std::max(size_a + size_b - size, 0.0f);
  const float looseness = shorter / link.seam;
  return (bend + size_weight * a.area * b.area / (a.area + b.area + 1e-30f)) * looseness *
         looseness;
}

/// Regions and the links between them, which shrink pass by pass.
class Regions {
 public:
  explicit Regions(const Patch& patch) : regions_(patch.size()) {
    for (uint32_t t = 0; t < patch.size(); ++t)
      regions_[t] = {patch.areas[t], length(patch.areas[t]), 0, 1};
    Sets polygons(patch.size());
    for (uint32_t c = 0; c < patch.edges.size(); ++c) {
      const HalfEdge& edge = patch.edges[c];
      const bool is_hard = edge.kind == EdgeKind::Hard;
      regions_[c / 3].perimeter += edge.length;
      regions_[c / 3].has_hard_edge |= is_hard;
      if (edge.twin >= c) continue;
      links_.push_back({edge.twin / 3, c / 3, edge.length,
                        is_hard ? std::numeric_limits<float>::infinity() : edge.cost});
    }
    for (uint32_t c = 0; c < patch.edges.size(); ++c) {
      const HalfEdge& edge = patch.edges[c];
      if (edge.twin < c && edge.kind == EdgeKind::Inner)
        join(polygons, c / 3, edge.twin / 3, edge.length);
    }
    renumber(polygons);
  }

  /// Joins regions along the cheapest links, and says whether there were any.
  bool pass(uint32_t fewest, const Context& context) {
    std::vector<std::pair<float, uint32_t>> offers(links_.size());
    context.parallel_each(links_.size(), 16384, [&](size_t i) {
      offers[i] = {price(regions_[links_[i].a], regions_[links_[i].b], links_[i]), i};
    });
    std::erase_if(offers, [](const auto& offer) { return !std::isfinite(offer.first); });
    if (offers.empty() || regions_.size() <= fewest) return false;
    const auto last = offers.begin() + offers.size() / (offers.size() > 20000 ? 2 : 5);
    std::ranges::nth_element(offers, last);
    std::sort(offers.begin(), last);

    Sets sets(regions_.size());
    std::vector<uint8_t> grown(regions_.size());
    size_t count = regions_.size();
    for (auto offer = offers.begin(); offer <= last && count > fewest; ++offer) {
      const Link& link = links_[offer->second];
      const uint32_t a = sets.find(link.a), b = sets.find(link.b);
      if (a == b) continue;
      if (grown[a] || grown[b]) {
        // Its links are out of date, so it may take only crumbs that cannot bring in a hard edge.
        const Region &big = regions_[grown[a] ? a : b], &crumb = regions_[grown[a] ? b : a];
        if ((grown[a] && grown[b]) || crumb.has_hard_edge || crumb.area > 0.1f * big.area ||
            price(big, crumb, link) > last->first) {
          continue;
        }
      }
      join(sets, a, b, link.length);
      grown[a] = grown[b] = 1;
      --count;
    }
    renumber(sets);
    return true;
  }

  /// The region of each triangle.
  [[nodiscard]] std::vector<uint32_t> labels() && {
    std::vector<uint32_t> labels = std::move(steps_.back());
    for (steps_.pop_back(); !steps_.empty(); steps_.pop_back()) {
      for (uint32_t& label : steps_.back()) label = labels[label];
      labels = std::move(steps_.back());
    }
    return labels;
  }

 private:
  void join(Sets& sets, uint32_t first, uint32_t second, float shared) {
    first = sets.find(first), second = sets.find(second);
    if (first == second) return;
    sets.join(first, second);
    Region &a = regions_[std::min(first, second)], &b = regions_[std::max(first, second)];
    a = {a.facing + b.facing, a.area + b.area,
         std::max(a.perimeter + b.perimeter - 2 * shared, 0.0f), a.triangles + b.triangles,
         a.has_hard_edge || b.has_hard_edge};
    if (a.area < grain_area) a.area = (a.area + length(a.facing)) / 2;
  }

  void renumber(const Sets& sets) {
    auto [numbers, count] = sets.numbered();
    for (uint32_t old = 0, next = 0; next < count; ++old) {
      if (numbers[old] == next) regions_[next++] = regions_[old];
    }
    regions_.resize(count);

    // Sorted by their first region, links that have become one lie close together.
    std::vector<uint32_t> starts(count + 1);
    for (Link& link : links_) {
      const uint32_t a = numbers[link.a], b = numbers[link.b];
      link.a = std::min(a, b), link.b = std::max(a, b);
      starts[link.a + 1] += a != b;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted_.resize(starts.back());
    for (const Link& link : links_) {
      if (link.a != link.b) sorted_[starts[link.a]++] = link;
    }
    links_.clear();
    std::vector<uint32_t> latest(count, no_index);
    for (const Link& link : sorted_) {
      if (uint32_t& known = latest[link.b]; known != no_index && links_[known].a == link.a) {
        links_[known].length += link.length;
        links_[known].seam += link.seam;
      } else {
        known = links_.size();
        links_.push_back(link);
      }
    }
    steps_.push_back(std::move(numbers));
  }

  std::vector<Region> regions_;
  std::vector<Link> links_, sorted_;
  std::vector<std::vector<uint32_t>> steps_;  ///< For each pass, what became of each region
};

}  // namespace

std::vector<uint32_t> cluster(const Patch& patch, uint32_t fewest, const Context& context) {
  Regions regions(patch);
  while (regions.pass(fewest, context)) {
  }
  return std::move(regions).labels();
}

}  // namespace moulage::atlas
