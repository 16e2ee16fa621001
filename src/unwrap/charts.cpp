#include "moulage/unwrap/charts.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "moulage/core/portable_math.h"
#include "moulage/unwrap/cluster.h"
#include "moulage/unwrap/flatten.h"
#include "moulage/unwrap/straighten.h"

namespace moulage::atlas {
namespace {

constexpr double most_stretch = 1.019;
/// For a region that is rough at the scale of its triangles, which no seam would help.
constexpr double most_rough_stretch = 1.1;
constexpr uint32_t least_rough_triangles = 2000;
/// The share of its convex hull that a merged chart must fill, unless its parts did no better.
constexpr double least_fill = 0.7;
/// The share of the smaller chart's outline that two must have in common to merge.
constexpr double least_contact = 0.08;
/// A seam that costs less than this for its length is a crease. It stays, since it hides well and
/// keeps flat faces true, unless one side is under `crumb_area` of the surface.
constexpr double crease_cost = 0.5, crumb_area = 2e-4;
constexpr int most_rounds = 200;

using Group = std::vector<uint32_t>;

/// A polygon that cannot lie flat in its own shape gets that of a regular one.
Chart regular_polygon(const WholeSurface& whole, Patch patch) {
  std::vector<uint32_t> corners;
  double area = 1e-18;
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    corners.push_back(whole.corners[3 * patch.triangles[c / 3] + c % 3]);
    area += length(patch.areas[c / 3]) / 3;
    patch.edges[c].twin = no_index;
  }
  const auto [first, last] = std::ranges::minmax(corners);
  std::vector<Vec2> uvs;
  for (const uint32_t corner : corners) {
    const auto [sine, cosine] = portable::sin_cos(2 * pi * (corner - first) / (last - first + 1));
    uvs.push_back(std::sqrt(area / 2) * Vec2(cosine, sine));
  }
  return {std::move(patch), std::move(uvs)};
}

std::vector<Group> regions_of(const Patch& patch, uint32_t fewest, const Context& context) {
  std::vector<uint32_t> labels = cluster(patch, fewest, context);
  straighten_seams(patch, labels, context);
  return connected_groups(patch, labels);
}

void append(std::vector<Chart>& charts, std::vector<Chart> more) {
  std::ranges::move(more, std::back_inserter(charts));
}

std::vector<Chart> flatten_groups(const WholeSurface& whole, const Patch& patch,
                                  std::span<const Group> groups, const Context& context);

/// One chart if the patch lies flat, and otherwise those of its parts.
std::vector<Chart> flatten_or_split(const WholeSurface& whole, Patch patch,
                                    const Context& context) {
  const bool may_be_rough = patch.size() >= least_rough_triangles;
  std::optional<Chart> chart =
      flatten(whole, patch, may_be_rough ? most_rough_stretch : most_stretch);
  if (chart && chart->stretch <= most_stretch) return {std::move(*chart)};

  std::vector<Group> groups = regions_of(patch, 2, context);
  if (groups.size() < 2) groups = connected_groups(patch, cluster(patch, 2, context));
  if (groups.size() < 2) return {regular_polygon(whole, std::move(patch))};
  if (chart) {
    const Group& largest = *std::ranges::max_element(groups, {}, &Group::size);
    const double better = 1 + 0.8 * (chart->stretch - 1);
    if (!flatten(whole, patch.part(largest), better)) return {std::move(*chart)};
  }
  return flatten_groups(whole, patch, groups, context);
}

std::vector<Chart> flatten_groups(const WholeSurface& whole, const Patch& patch,
                                  std::span<const Group> groups, const Context& context) {
  std::vector<std::vector<Chart>> results(groups.size());
  context.parallel_each(groups.size(), 1, [&](size_t i) {
    results[i] = flatten_or_split(whole, patch.part(groups[i]), context);
  });
  std::vector<Chart> charts;
  for (std::vector<Chart>& result : results) append(charts, std::move(result));
  return charts;
}

/// Tries pairs of neighbours in rounds, in each of which a chart has one partner at most.
class Merger {
 public:
  Merger(const WholeSurface& whole, std::vector<Chart>& charts)
      : whole_(whole),
        charts_(charts),
        owners_(whole.patch.size()),
        names_(charts.size()),
        contacts_(charts.size()),
        perimeters_(charts.size()),
        next_name_(charts.size()) {
    std::iota(names_.begin(), names_.end(), 0);
    for (uint32_t index = 0; index < charts.size(); ++index) {
      for (const uint32_t t : charts[index].patch.triangles) owners_[t] = index;
    }
    for (uint32_t c = 0; c < whole.patch.edges.size(); ++c) {
      const HalfEdge& edge = whole.patch.edges[c];
      const uint32_t owner = owners_[c / 3];
      if (edge.twin != no_index && owners_[edge.twin / 3] == owner) continue;
      perimeters_[owner] += edge.length;
      if (edge.twin == no_index) continue;
      contacts_[owner][owners_[edge.twin / 3]] +=
          Vec2(edge.length, edge.kind == EdgeKind::Hard ? infinity : edge.cost);
    }
  }

  void run(const Context& context) {
    // Enough to finish with a game mesh, and to tidy a dense one.
    const double budget = 600000 + 1.5 * whole_.patch.size();
    double spent = 0;
    for (int round = 0; round < most_rounds && spent < budget; ++round) {
      context.progress("Merging charts", spent / budget);
      const std::vector<Pair> pairs = choose_pairs(budget - spent);
      if (pairs.empty()) break;
      std::vector<std::optional<Chart>> results(pairs.size());
      context.parallel_each(pairs.size(), 1, [&](size_t i) { results[i] = merged(pairs[i]); });
      for (size_t i = 0; i < pairs.size(); ++i) {
        spent += triangles_of(pairs[i]);
        if (results[i]) {
          accept(pairs[i], std::move(*results[i]));
        } else {
          refused_.insert(key_of(pairs[i]));
        }
      }
    }
    std::erase_if(charts_, [](const Chart& chart) { return chart.uvs.empty(); });
  }

 private:
  struct Pair {
    uint32_t large, small;
    double merit;
  };

  [[nodiscard]] size_t triangles_of(const Pair& pair) const {
    return charts_[pair.large].patch.size() + charts_[pair.small].patch.size();
  }
  [[nodiscard]] std::pair<uint32_t, uint32_t> key_of(const Pair& pair) const {
    return std::minmax(names_[pair.large], names_[pair.small]);
  }

  [[nodiscard]] std::vector<Pair> choose_pairs(double budget) const {
    std::vector<Pair> pairs, chosen;
    for (uint32_t a = 0; a < charts_.size(); ++a) {
      for (const auto& [b, contact] : contacts_[a]) {
        if (std::pair(charts_[a].area, a) < std::pair(charts_[b].area, b) || contact.y == infinity)
          continue;
        if (contact.y < crease_cost * contact.x && charts_[b].area > crumb_area) continue;
        const double perimeter = std::min(perimeters_[a], perimeters_[b]);
        const Pair pair{a, b, (contact.x + contact.y) / perimeter};
        if (contact.x >= least_contact * perimeter && triangles_of(pair) <= most_triangles &&
            !refused_.contains(key_of(pair))) {
          pairs.push_back(pair);
        }
      }
    }
    std::ranges::stable_sort(pairs, std::greater(), &Pair::merit);
    // A chart whose best partner is busy waits for it, and does not settle for less.
    std::vector<uint8_t> busy(charts_.size());
    for (const Pair& pair : pairs) {
      if (!busy[pair.large] && !busy[pair.small] && budget > 0) {
        chosen.push_back(pair);
        budget -= triangles_of(pair);
        busy[pair.large] = 1;
      }
      busy[pair.small] = 1;
    }
    std::ranges::stable_sort(chosen, std::greater(),
                             [&](const Pair& pair) { return triangles_of(pair); });
    return chosen;
  }

  [[nodiscard]] std::optional<Chart> merged(const Pair& pair) const {
    const Chart &a = charts_[pair.large], &b = charts_[pair.small];
    Group both = a.patch.triangles;
    both.insert(both.end(), b.patch.triangles.begin(), b.patch.triangles.end());
    std::optional<Chart> chart =
        flatten(whole_, whole_.patch.part(both), std::max(most_stretch, a.stretch));
    if (chart && chart->area < least_fill * chart->hull.area &&
        chart->hull.area > 1.02 * (a.hull.area + b.hull.area)) {
      return {};
    }
    return chart;
  }

  void accept(const Pair& pair, Chart chart) {
    // One that has hardly changed need not try the same neighbours again.
    if (chart.area > 1.15 * charts_[pair.large].area) names_[pair.large] = next_name_++;
    charts_[pair.large] = std::move(chart);
    charts_[pair.small] = {};
    perimeters_[pair.large] += perimeters_[pair.small] - 2 * contacts_[pair.large][pair.small].x;
    for (const auto& [other, contact] : std::exchange(contacts_[pair.small], {})) {
      contacts_[other].erase(pair.small);
      if (other == pair.large) continue;
      contacts_[other][pair.large] += contact;
      contacts_[pair.large][other] += contact;
    }
  }

  const WholeSurface& whole_;
  std::vector<Chart>& charts_;
  std::vector<uint32_t> owners_;
  std::vector<uint32_t> names_;  ///< By which refusals are remembered
  /// For each chart and neighbour, the length and the cost of their seam; infinite if it is hard.
  std::vector<std::map<uint32_t, Vec2>> contacts_;
  std::vector<double> perimeters_;
  std::set<std::pair<uint32_t, uint32_t>> refused_;
  uint32_t next_name_;
};

}  // namespace

std::vector<Chart> make_charts(const WholeSurface& whole, const Context& context) {
  context.progress("Finding charts", 0);
  const std::vector<Group> regions = regions_of(whole.patch, 1, context);
  context.progress("Flattening charts", 0.25);
  std::vector<Chart> charts = flatten_groups(whole, whole.patch, regions, context);
  Merger(whole, charts).run(context.part("Merging charts", 0.5, 1));
  return charts;
}

}  // namespace moulage::atlas
