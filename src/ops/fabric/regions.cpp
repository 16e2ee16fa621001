#include "moulage/ops/fabric/regions.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "moulage/cloth/solver/shell.h"
#include "moulage/core/error.h"

namespace moulage::ops {
namespace {

uint32_t nearest_vertex(const Mesh& mesh, const Vec3& place) {
  const auto away = [&](const Vec3& at) { return length_squared(at - place); };
  return std::ranges::min_element(mesh.positions, {}, away) - mesh.positions.begin();
}

std::vector<std::array<size_t, 2>> match_seams(std::span<const Vec3> first,
                                               std::span<const Vec3> second, bool listed) {
  std::vector<std::array<size_t, 2>> best;
  if (listed && first.size() == second.size()) {
    for (size_t i = 0; i < first.size(); ++i) best.push_back({i, i});
    return best;
  }
  const auto shares_along = [](size_t count, const auto& point) {
    std::vector<double> shares{0};
    for (size_t i = 1; i < count; ++i)
      shares.push_back(shares.back() + distance(point(i), point(i - 1)));
    for (double& share : shares) share /= std::max(shares.back(), 1e-300);
    return shares;
  };
  const std::vector<double> own = shares_along(first.size(), [&](size_t i) { return first[i]; });
  // A ring ends where it starts, and may start anywhere.
  const size_t last = second.size() - 1;
  const bool ring = !listed && last > 2 && second[0] == second[last];
  double least = infinity;
  for (size_t way = 0; way < (listed ? 1 : ring ? 2 * last : 2); ++way) {
    const auto place = [&](size_t i) {
      const size_t along = way % 2 == 0 ? i : last - i;
      return ring ? (along + way / 2) % last : along;
    };
    const std::vector<double> other =
        shares_along(second.size(), [&](size_t i) { return second[place(i)]; });
    const bool first_leads = own.size() <= other.size();
    const std::vector<double>&few = first_leads ? own : other, &many = first_leads ? other : own;
    std::vector<std::array<size_t, 2>> pairs;
    double sum = 0;
    for (size_t i = 0, j = 0; i < few.size(); ++i) {
      while (j + 1 < many.size() && std::abs(many[j + 1] - few[i]) <= std::abs(many[j] - few[i]))
        ++j;
      pairs.push_back({first_leads ? i : j, place(first_leads ? j : i)});
      sum += length_squared(first[pairs.back()[0]] - second[pairs.back()[1]]);
    }
    if (sum < least) std::tie(least, best) = std::pair(sum, std::move(pairs));
  }
  return best;
}

}  // namespace

std::vector<uint32_t> ClothMesh::select(const Value& given, const char* what) const {
  std::vector<uint32_t> chosen;
  if (given.is_number()) {
    const auto index = static_cast<uint32_t>(given.integer());
    if (index >= original.size()) {
      fail("{} {} is out of range: the cloth's vertices are 0 to {}", what, index,
           original.size() - 1);
    }
    if (original.shares(mesh.positions)) return {index};
    return {nearest_vertex(mesh, original[index])};
  }
  if (given.is_list() || given["vertices"]) {
    for (const Value& item : (given.is_list() ? given : given["vertices"]).items()) {
      chosen.push_back(select(item, what)[0]);
    }
    return chosen;
  }
  const Value box = given["box"], ball = given["sphere"];
  Box around;
  if (box)
    around = {min(box["min"].vec3(), box["max"].vec3()), max(box["min"].vec3(), box["max"].vec3())};
  if (ball) around.add(ball["center"].vec3());
  // A vertex that was meant to lie on the region's boundary does so only to within rounding.
  const double reach = (ball ? ball["radius"].number() : 0) + 1e-6 * length(mesh.bounds().size());
  const double least = given["mask"] ? given["mask"].number() : infinity;
  for (uint32_t i = 0; i < mesh.vertex_count(); ++i) {
    const bool masked = !mesh.mask.empty() && mesh.mask[i] >= least;
    if (masked || around.distance_squared(mesh.positions[i]) <= reach * reach) chosen.push_back(i);
  }
  if (chosen.empty()) {
    const Box own = mesh.bounds();
    if (given["mask"]) fail("no vertex is masked, so there is no {}; paint a mask first", what);
    fail(
        "a region holds no {}: the cloth reaches from [{:.4g}, {:.4g}, {:.4g}] to [{:.4g}, {:.4g}, "
        "{:.4g}]",
        what, own.min.x, own.min.y, own.min.z, own.max.x, own.max.y, own.max.z);
  }
  return chosen;
}

std::vector<uint32_t> ClothMesh::seam(const Value& given, const Context& context) const {
  std::vector<uint32_t> chosen = select(given, "sewn vertex");
  if (chosen.empty()) fail("one side of a seam has no vertices");
  if (given.is_list() || given["vertices"]) return chosen;

  const std::vector<std::vector<uint32_t>> runs = border_runs(
      mesh, [&](uint32_t vertex) { return std::ranges::binary_search(chosen, vertex); }, context);
  if (runs.empty()) fail("one side of a seam holds no edge of the cloth's border");
  if (runs.size() > 1) {
    fail("one side of a seam holds separate stretches of border; give each a seam of its own");
  }
  return runs[0];
}

std::vector<uint32_t> nearest_vertices(const Mesh& mesh, std::span<const Vec3> places,
                                       const Context& context) {
  std::vector<uint32_t> nearest(mesh.positions.empty() ? 0 : places.size());
  context.parallel_each(nearest.size(), 16,
                        [&](size_t i) { nearest[i] = nearest_vertex(mesh, places[i]); });
  return nearest;
}

std::vector<std::vector<uint32_t>> border_runs(const Mesh& mesh, FunctionRef<bool(uint32_t)> within,
                                               const Context& context) {
  if (mesh.corners.empty()) return {};
  const cloth::Shell shell = cloth::make_shell(mesh, context);
  const cloth::Adjacency adjacency = cloth::find_adjacency(shell.triangles, context);
  std::map<uint32_t, std::vector<uint32_t>> neighbours;
  for (size_t side = 0; side < adjacency.across.size(); ++side) {
    const cloth::Triangle& triangle = shell.triangles[side / 3];
    const uint32_t a = shell.vertex_of_point[triangle[(side + 1) % 3]];
    const uint32_t b = shell.vertex_of_point[triangle[(side + 2) % 3]];
    if (adjacency.across[side] != no_index || !within(a) || !within(b)) continue;
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  std::vector<std::vector<uint32_t>> runs;
  // Runs with ends are walked first, from an end, and what is left are rings.
  for (const bool rings : {false, true}) {
    for (const auto& [start, others] : neighbours) {
      if (others.empty() || (!rings && others.size() % 2 == 0)) continue;
      std::vector<uint32_t>& run = runs.emplace_back(1, start);
      while (!neighbours[run.back()].empty()) {
        const uint32_t next = neighbours[run.back()].back();
        neighbours[run.back()].pop_back();
        std::erase(neighbours[next], run.back());
        run.push_back(next);
      }
    }
  }
  return runs;
}

std::vector<std::vector<uint32_t>> border_runs(const Mesh& mesh, const Context& context) {
  return border_runs(mesh, [](uint32_t /*vertex*/) { return true; }, context);
}

std::vector<uint32_t> filled_along_border(const Mesh& mesh, std::span<const uint32_t> run,
                                          const Context& context) {
  const std::vector<std::vector<uint32_t>> borders = border_runs(mesh, context);
  const auto between = [&](uint32_t from, uint32_t to) -> std::vector<uint32_t> {
    const double most = 1.5 * distance(mesh.positions[from], mesh.positions[to]);
    for (const std::vector<uint32_t>& border : borders) {
      const size_t count = border.size() - (border[0] == border.back() ? 1 : 0);
      const size_t start = std::ranges::find(border, from) - border.begin();
      if (start == border.size()) continue;
      for (const size_t stride : {size_t{1}, count - 1}) {
        std::vector<uint32_t> skipped;
        double way = 0;
        for (size_t at = start; way <= most && skipped.size() < count;) {
          const uint32_t last = border[at], next = border[at = (at + stride) % count];
          if (next == to) return skipped;
          way += distance(mesh.positions[last], mesh.positions[next]);
          skipped.push_back(next);
        }
      }
    }
    return {};
  };
  std::vector<uint32_t> filled;
  for (const uint32_t vertex : run) {
    if (!filled.empty() && vertex == filled.back()) continue;
    if (!filled.empty())
      std::ranges::copy(between(filled.back(), vertex), std::back_inserter(filled));
    filled.push_back(vertex);
  }
  return filled;
}

ClothSettings::Seam make_seam(const SeamSide& from, const SeamSide& to, bool listed) {
  ClothSettings::Seam seam{{from.piece}, {to.piece}};
  if (from.run.empty() || to.run.empty()) return seam;
  const auto places = [](const SeamSide& side) {
    std::vector<Vec3> all;
    all.reserve(side.run.size());
    for (const uint32_t vertex : side.run) all.push_back(side.positions[vertex]);
    return all;
  };
  for (const auto& [first, second] : match_seams(places(from), places(to), listed)) {
    seam.from.vertices.edit().push_back(from.run[first]);
    seam.to.vertices.edit().push_back(to.run[second]);
  }
  return seam;
}

}  // namespace moulage::ops
