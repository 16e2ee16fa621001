#include "moulage/remesh/decimate/collapse.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "moulage/remesh/decimate/flip.h"

namespace moulage::decimation {
namespace {

/// What an edge's length costs beside a distance from the surface. It keeps flat areas even.
constexpr double length_weight = 1e-6;
/// Triangles of less quality than this make a collapse dearer.
constexpr double fair_quality = 0.3;
/// What a collapse's cost is multiplied by if it turns a triangle against the source.
constexpr double backward_penalty = 1e4;

enum class Freedom : uint8_t { Free, Sliding, Fixed };

struct Offer {
  uint32_t from = 0, to = 0;
  Vec3f place{0};
  float cost = -1;  ///< Negative for none
};

/// Works in passes. Each prices every edge in parallel, and then takes the cheapest few that share
/// no point, so the rings that it began with stay true for every point that it has not touched.
class Collapser {
 public:
  Collapser(WedgeMesh& mesh, const CollapseGoal& goal, const Context& context)
      : mesh_(mesh),
        goal_(goal),
        context_(context),
        rings_(mesh),
        metric_(mesh, rings_, context),
        freedoms_(mesh.positions.size()),
        open_(mesh.positions.size()),
        marks_(mesh.positions.size()),
        uses_(mesh.points.size()),
        triangles_(mesh.triangle_count()) {
    context.parallel_each(freedoms_.size(), 2048, [&](size_t point) {
      const Fan fan(mesh, rings_[point]);
      const int lines = fan.seams + 2 * fan.open;
      open_[point] = fan.open;
      freedoms_[point] = mesh.locked[point] || !fan.manifold ? Freedom::Fixed
                         : lines == 0                        ? Freedom::Free
                         : lines == 2                        ? Freedom::Sliding
                                                             : Freedom::Fixed;
    });
    result_.heirs.resize(mesh.points.size());
    std::iota(result_.heirs.begin(), result_.heirs.end(), 0);
  }

  Collapsed run() {
    const double surplus = static_cast<double>(triangles_) - goal_.triangles;
    while (triangles_ > goal_.triangles && pass()) {
      if (!goal_.is_block) {
        context_.progress("Decimating",
                          1 - (triangles_ - std::min(triangles_, goal_.triangles)) / surplus);
      }
    }
    for (int i = 0; i < 3 && !goal_.is_block; ++i) flip();
    for (uint32_t& heir : result_.heirs) {
      while (heir != result_.heirs[heir]) heir = result_.heirs[heir];
    }
    return std::move(result_);
  }

 private:
  /// Empty unless `from` can go to `to` without leaving its border or its seam.
  [[nodiscard]] std::optional<Edge> edge_between(uint32_t from, uint32_t to) const {
    Edge edge{from, to};
    for (const uint32_t corner : rings_[from]) {
      if (gone_[corner / 3]) continue;
      for (const uint32_t other : {next_corner(corner), previous_corner(corner)}) {
        if (mesh_.point_at(other) == to) edge.sides.at(edge.side_count++) = {corner, other};
      }
    }
    if (edge.side_count == 0 || (open_[from] && edge.side_count != 1)) return {};
    const bool on_seam = edge.side_count == 2 &&
                         mesh_.corners[edge.sides[0].from] != mesh_.corners[edge.sides[1].from];
    const bool ends_seam = edge.side_count == 2 && !on_seam &&
                           mesh_.corners[edge.sides[0].to] != mesh_.corners[edge.sides[1].to];
    if (ends_seam || (freedoms_[from] == Freedom::Sliding && !open_[from] && !on_seam)) return {};
    edge.wedge_count = on_seam ? 2 : 1;
    return edge;
  }

  [[nodiscard]] Offer offer_at(uint32_t corner) const {
    Edge::Side side{corner, next_corner(corner)};
    uint32_t from = mesh_.point_at(side.from), to = mesh_.point_at(side.to);
    if (from > to && !(open_[from] && open_[to])) return {};  // Its twin makes the offer.
    if (freedoms_[from] > freedoms_[to]) std::swap(from, to), std::swap(side.from, side.to);
    if (freedoms_[from] == Freedom::Fixed) return {};
    const std::optional<Edge> edge =
        freedoms_[from] == Freedom::Free ? Edge{from, to, {side}, 1, 1} : edge_between(from, to);
    if (!edge) return {};

    const Quadric quadric = metric_.joined(*edge);
    const Vec3 start = mesh_.positions[from], end = mesh_.positions[to];
    Vec3 place = end;
    double error = quadric(end);
    if (freedoms_[to] != Freedom::Fixed) {
      if (const double other = quadric(start); other < error && freedoms_[from] == freedoms_[to]) {
        place = start, error = other;
        std::swap(from, to);
      }
      if (!goal_.is_block) {
        const Vec3 best = quadric.least_near((start + end) / 2.0);
        if (const double least = quadric(best); least <= error) place = best, error = least;
      }
    }
    const double area = quadric.area + 1e-30;
    if (error > goal_.error * goal_.error * area) return {};
    // Between the mean error, which is best for small features, and the total, best for the whole.
    const double mean = std::max(error, 0.0) / area + length_weight * length_squared(end - start);
    return {from, to, place, static_cast<float>(mean * std::sqrt(area))};
  }

  /// Whether the edge is on a tetrahedron or a lone triangle, which no collapse can make smaller.
  [[nodiscard]] bool is_last_of_part(const Edge& edge) const {
    const auto alone = [&](uint32_t point) {
      const auto alive = [&](uint32_t corner) { return !gone_[corner / 3]; };
      return freedoms_[point] != Freedom::Fixed && !touched_[point] &&
             open_[point] == (edge.side_count == 1) &&
             std::ranges::count_if(rings_[point], alive) == 2 * edge.side_count - 1;
    };
    return alone(edge.from) && alone(edge.to) && alone(mesh_.point_at(edge.sides[0].opposite()));
  }

  /// The link condition (Dey and others, "Topology preserving edge contraction", 1999).
  bool keeps_topology(const Edge& edge) {
    const auto for_each_neighbour = [&](uint32_t point, const auto& visit) {
      for (const uint32_t corner : rings_[point]) {
        if (gone_[corner / 3]) continue;
        visit(mesh_.point_at(next_corner(corner)));
        visit(mesh_.point_at(previous_corner(corner)));
      }
    };
    mark_ += 2;
    for_each_neighbour(edge.to, [&](uint32_t point) { marks_[point] = mark_; });
    uint32_t common = 0;
    bool bridges = false;
    for_each_neighbour(edge.from, [&](uint32_t point) {
      if (marks_[point] == mark_) ++common, ++marks_[point];
      bridges |= marks_[point] < mark_ && point != edge.to && mesh_.locked[point];
    });
    if (common != edge.side_count || (bridges && goal_.is_block && mesh_.locked[edge.to]))
      return false;
    // A tip with one triangle is an island's last, unless it is the pole of a globe.
    const auto stays = [&](const Edge::Side& side) {
      return uses_[mesh_.corners[side.opposite()]] > 1;
    };
    return !closes(edge) &&
           (freedoms_[edge.from] == Freedom::Free ||
            std::ranges::all_of(std::span(edge.sides).first(edge.side_count), stays));
  }

  /// Whether both ends have a triangle on the two tips, which would then lie back to back.
  [[nodiscard]] bool closes(const Edge& edge) const {
    const auto spans_tips = [&](uint32_t corner) {
      const auto is_tip = [&](uint32_t c) { return marks_[mesh_.point_at(c)] == mark_ + 1; };
      return !gone_[corner / 3] && is_tip(next_corner(corner)) && is_tip(previous_corner(corner));
    };
    return std::ranges::any_of(rings_[edge.from], spans_tips) &&
           std::ranges::any_of(rings_[edge.to], spans_tips);
  }

  /// What the cost is multiplied by for the triangles that the collapse leaves: 1 if they are fair,
  /// and infinity if one turns over.
  [[nodiscard]] double penalty(const Edge& edge, const Vec3& place) const {
    const Vec3 facing = metric_.facing(edge.from) + metric_.facing(edge.to);
    double worst_before = fair_quality, worst = fair_quality, factor = 1;
    for (const uint32_t point : {edge.from, edge.to}) {
      const Vec3 old = mesh_.positions[point];
      for (const uint32_t corner : rings_[point]) {
        if (gone_[corner / 3]) continue;
        const uint32_t b = mesh_.point_at(next_corner(corner)),
                       c = mesh_.point_at(previous_corner(corner));
        const Vec3 at_b = mesh_.positions[b], at_c = mesh_.positions[c];
        const Vec3 before = cross(at_b - old, at_c - old),
                   after = cross(at_b - place, at_c - place);
        const double size_before = length(before), size = length(after);
        worst_before = std::min(worst_before, quality(at_b - old, at_c - old, size_before));
        if (b == edge.from || b == edge.to || c == edge.from || c == edge.to) continue;
        worst = std::min(worst, quality(at_b - place, at_c - place, size));

        const Vec3 source = normalized(facing + metric_.facing(b) + metric_.facing(c));
        const double agrees = dot(after, source), agreed = dot(before, source);
        if (agrees > 0.7 * size && agrees * size_before >= agreed * size) continue;
        if (dot(before, after) < 0.2 * size_before * size) return infinity;
        if (agrees < 0.3 * size && agrees * size_before < agreed * size) factor = backward_penalty;
      }
    }
    if (worst >= worst_before) return factor;
    return worst < 1e-4 ? infinity : factor * (worst_before / worst) * (worst_before / worst);
  }

  void remove_triangle(uint32_t triangle) {
    if (gone_[triangle]) return;
    gone_[triangle] = 1;
    --triangles_;
    for (uint32_t k = 0; k < 3; ++k) --uses_[mesh_.corners[3 * triangle + k]];
  }

  void collapse(const Edge& edge, const Vec3f& place) {
    metric_.join(edge);
    for (const Edge::Side& side : std::span(edge.sides).first(edge.side_count)) {
      remove_triangle(side.from / 3);
      result_.heirs[mesh_.corners[side.from]] = mesh_.corners[side.to];
    }
    for (const uint32_t corner : rings_[edge.from]) {
      if (!gone_[corner / 3]) ++uses_[mesh_.corners[corner] = result_.heirs[mesh_.corners[corner]]];
    }
    mesh_.positions[edge.to] = place;
    touched_[edge.from] = touched_[edge.to] = 1;
  }

  /// Takes the offer if it is sound and, with its penalty, costs at most `limit`.
  bool take(const Offer& offer, double limit) {
    const std::optional<Edge> edge = edge_between(offer.from, offer.to);
    if (!edge) return false;
    if (is_last_of_part(*edge)) {
      const double area = 2 * (metric_.area(offer.from) + metric_.area(offer.to));
      const bool is_speck = area * std::sqrt(area) <= limit && area <= goal_.error * goal_.error;
      if (goal_.is_block || !is_speck || triangles_ <= 4) return false;
      for (const uint32_t point : {offer.from, offer.to}) {
        for (const uint32_t corner : rings_[point]) remove_triangle(corner / 3);
      }
      ++result_.lost_parts;
      return true;
    }
    if (!keeps_topology(*edge)) return false;
    const double factor = penalty(*edge, offer.place);
    if (factor == infinity || offer.cost * factor > limit) return false;
    collapse(*edge, offer.place);
    return true;
  }

  /// The offers, by cost to within a sixteenth.
  std::vector<uint32_t> cheapest_first() {
    offers_.resize(mesh_.corners.size());
    context_.parallel_each(offers_.size(), 4096, [&](size_t c) { offers_[c] = offer_at(c); });
    const auto bin = [](const Offer& offer) { return std::bit_cast<uint32_t>(offer.cost) >> 19; };
    std::vector<uint32_t> starts(4097);
    for (const Offer& offer : offers_) {
      if (offer.cost >= 0) ++starts[bin(offer) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> order(starts.back());
    for (uint32_t i = 0; i < offers_.size(); ++i) {
      if (offers_[i].cost >= 0) order[starts[bin(offers_[i])]++] = i;
    }
    return order;
  }

  void flip() {
    flip_edges(mesh_, rings_, metric_, context_);
    rings_ = Rings(mesh_);
  }

  bool pass() {
    const size_t before = triangles_;
    if (!goal_.is_block && passes_++ % 2 == 0) flip();
    std::ranges::fill(uses_, 0);
    for (const uint32_t wedge : mesh_.corners) ++uses_[wedge];
    gone_.assign(before, 0);
    touched_.assign(freedoms_.size(), 0);
    const std::vector<uint32_t> order = cheapest_first();
    // Offers that are refused do not count, or they would block every later pass.
    size_t quota = std::min(before / 5, before - goal_.triangles + before / 200) + 1;
    for (size_t rank = 0; rank < std::min(quota, order.size()); ++rank) {
      const Offer& offer = offers_[order[rank]];
      if (triangles_ <= goal_.triangles) break;
      if (touched_[offer.from] || touched_[offer.to]) continue;
      const double limit = 1.2 * offers_[order[std::min(quota, order.size() - 1)]].cost;
      quota += !take(offer, limit);
    }
    // Where only offers with a penalty are left, a count needs some of them.
    const bool saw_all = quota >= order.size();
    for (size_t rank = 0; rank < order.size() && saw_all && goal_.error == infinity; ++rank) {
      if (triangles_ <= goal_.triangles || before - triangles_ > before / 200) break;
      const Offer& offer = offers_[order[rank]];
      if (!touched_[offer.from] && !touched_[offer.to]) take(offer, infinity);
    }

    size_t kept = 0;
    for (size_t corner = 0; corner < mesh_.corners.size(); ++corner) {
      if (!gone_[corner / 3]) mesh_.corners[kept++] = mesh_.corners[corner];
    }
    mesh_.corners.resize(kept);
    rings_ = Rings(mesh_);
    // A pass over every edge that gains next to nothing is the last.
    return before - triangles_ > (saw_all ? before / 2000 : 0);
  }

  WedgeMesh& mesh_;
  const CollapseGoal& goal_;
  const Context& context_;
  Rings rings_;
  Metric metric_;
  std::vector<Freedom> freedoms_;
  std::vector<uint8_t> open_, touched_;  ///< For each point
  std::vector<uint8_t> gone_;            ///< For each triangle
  std::vector<uint32_t> marks_;
  uint32_t mark_ = 0, passes_ = 0;
  std::vector<uint32_t> uses_;  ///< How many corners each wedge has
  std::vector<Offer> offers_;
  size_t triangles_;
  Collapsed result_;
};

}  // namespace

Collapsed collapse_edges(WedgeMesh& mesh, const CollapseGoal& goal, const Context& context) {
  return Collapser(mesh, goal, context).run();
}

}  // namespace moulage::decimation
