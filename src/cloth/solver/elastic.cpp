#include "moulage/cloth/solver/elastic.h"

#include <numeric>
#include <queue>

#include "moulage/core/portable_math.h"

namespace moulage::cloth {
namespace {

template <class T>
T percentile(std::vector<T> values, size_t percent) {
  const auto at = values.begin() + values.size() * percent / 100;
  std::ranges::nth_element(values, at);
  return *at;
}

std::vector<float> lumped_masses(const Weave& weave, std::span<const Fabric> fabrics) {
  std::vector<float> mass(weave.points());
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    const double density = fabrics[weave.piece[weave.triangles[i][0]]].density;
    const double third = density / fabrics[0].density * length(weave.normal(i)) / 6;
    for (const uint32_t point : weave.triangles[i]) mass[point] += static_cast<float>(third);
  }
  // A point among slivers weighs next to nothing, and any touch would fling it away.
  const float least = std::max(0.02F * percentile(mass, 50), 1e-4F);
  for (float& one : mass) one = std::max(one, least);
  return mass;
}

/// `unit_mass` is in kg.
void fill_membrane(const Weave& weave, size_t triangle, const Fabric& fabric, double unit_mass,
                   MembraneBatch& batch, size_t lane) {
  const Vec3 first = weave.side(triangle, 2), second = -weave.side(triangle, 1);
  const Vec3 normal = weave.normal(triangle), warp = weave.warp[triangle];
  const double area = std::max(length(normal) / 2, 0.01);
  batch.stretch_compliance[lane] = unit_mass / (fabric.stretch * area);
  if (warp != Vec3(0)) {
    const Vec3 weft = cross(normalized(normal), warp);
    const double per_area = 1 / length(normal);
    batch.warp_of[0][lane] = dot(second, weft) * per_area;
    batch.warp_of[1][lane] = -dot(first, weft) * per_area;
    batch.weft_of[0][lane] = -dot(second, warp) * per_area;
    batch.weft_of[1][lane] = dot(first, warp) * per_area;
    batch.shear_compliance[lane] = std::min(unit_mass / (fabric.shear * area), 1e3);
    return;
  }
  // A sliver has no plane for threads to lie in, so its two shorter sides stand in for them.
  size_t longest = 0;
  for (const size_t k : {1, 2}) {
    if (length(weave.side(triangle, k)) > length(weave.side(triangle, longest))) longest = k;
  }
  const Vec2 sides[] = {{-1, 1}, {0, -1}, {1, 0}};
  const auto set = [&](Lanes<float>(&thread)[2], size_t k) {
    const Vec2 sum = sides[k] / std::max(length(weave.side(triangle, k)), 0.01);
    thread[0][lane] = sum.x;
    thread[1][lane] = sum.y;
  };
  set(batch.warp_of, (longest + 1) % 3);
  set(batch.weft_of, (longest + 2) % 3);
  batch.shear_compliance[lane] = 1e6;
}

struct Bend {
  std::array<uint32_t, 6> at;
  glm::mat3 stiffness;
  Vec3f rest_angle;
  Vec4f per_area;
  double error = 1;  ///< Its energy ÷ the true one, on average over cylinders that lie every way
};

/// Adds to `rows` the sums of the sizes of the entries of its matrix of second derivatives.
Bend make_bend(const Weave& weave, size_t triangle, double rigidity, std::vector<double>& rows) {
  const Triangle& corners = weave.triangles[triangle];
  const Vec3 normal = weave.normal(triangle);
  const double twice_area = length(normal);
  Bend bend{.per_area = Vec4f(1 / (twice_area * twice_area))};
  Vec3 sides[3], lengths;
  for (int k = 0; k < 3; ++k) lengths[k] = length(sides[k] = weave.side(triangle, k));
  Mat3 stiffness;
  for (int k = 0; k < 3; ++k) {
    for (int j = 0; j < 3; ++j) {
      const double along = dot(sides[k], sides[j]);
      stiffness[k][j] = rigidity * along * along / (2 * twice_area * lengths[k] * lengths[j]);
    }
  }

  std::array<Vec3, 6> flat{Vec3(0), sides[2], -sides[1]};  // Unfolded, from corner 0
  Vec3 slopes[6]{};  // Of the three angles, as each point leaves the plane
  for (int k = 0; k < 3; ++k) {
    bend.at[k] = bend.at[3 + k] = corners[k];
    const uint32_t beyond = weave.adjacency.across[3 * triangle + k];
    if (beyond == no_index || weave.warp[beyond / 3] == Vec3(0)) {
      // A free edge takes whatever angle costs least.
      const Vec3 column = stiffness[k];
      stiffness -= outerProduct(column, column) / column[k];
      for (int j = 0; j < 3; ++j) stiffness[k][j] = stiffness[j][k] = 0;
      continue;
    }
    bend.at[3 + k] = weave.triangles[beyond / 3][beyond % 3];
    const Vec3 from = weave.rest[corners[(k + 1) % 3]], wing = weave.rest[bend.at[3 + k]] - from;
    const Vec3 wing_normal = cross(wing, sides[k]);
    const double rise = lengths[k] * dot(normal, wing), run = dot(normal, wing_normal);
    bend.rest_angle[k] = rise == 0 && run > 0 ? 0 : portable::atan2(rise, run);
    bend.per_area[k] = 1 / length_squared(wing_normal);
    flat[3 + k] =
        flat[(k + 1) % 3] + (sides[k] * dot(wing, sides[k]) +
                             cross(sides[k], normal) * (length(wing_normal) / twice_area)) /
                                length_squared(sides[k]);
    for (const auto& [tip, size] : {std::pair(k, twice_area), {3 + k, length(wing_normal)}}) {
      const double slope = lengths[k] / size;
      const double foot = dot(weave.rest[bend.at[tip]] - from, sides[k]) / length_squared(sides[k]);
      slopes[tip][k] += slope;
      slopes[(k + 1) % 3][k] -= slope * (1 - foot);
      slopes[(k + 2) % 3][k] -= slope * foot;
    }
  }
  for (int k = 0; k < 6; ++k) {
    const Vec3 moments = stiffness * slopes[k];
    for (const Vec3& other : slopes) rows[bend.at[k]] += std::abs(dot(moments, other));
  }
  bend.stiffness = stiffness;
  if (std::ranges::count(flat.begin() + 3, flat.end(), Vec3(0)) > 0) return bend;
  const Vec3 u = sides[0] / lengths[0], v = cross(normal, u) / twice_area;
  double energy = 0;
  for (const Vec3& way : {u, v, (u + v) * std::sqrt(0.5), (u - v) * std::sqrt(0.5)}) {
    Vec3 angles(0);
    for (int k = 0; k < 6; ++k) angles += slopes[k] * (dot(flat[k], way) * dot(flat[k], way) / 2);
    energy += dot(angles, stiffness * angles) / 4;
  }
  bend.error = energy / (rigidity * twice_area / 2);
  return bend;
}

void add_bends(const Weave& weave, std::span<const Fabric> fabrics, double most_frequency,
               Crew& crew, Elastic& elastic) {
  const double area = weave.cell * weave.cell;
  std::vector<Bend> bends;
  bends.reserve(weave.triangles.size());
  std::vector<double> squares(weave.points());  // Of frequencies, by Gershgorin's bound
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    const double rigidity = fabrics[weave.piece[weave.triangles[i][0]]].bending;
    if (rigidity == 0 || weave.warp[i] == Vec3(0)) continue;
    bends.push_back(make_bend(weave, i, rigidity / (fabrics[0].density * area * area), squares));
  }
  for (size_t point = 0; point < squares.size(); ++point) squares[point] /= elastic.mass[point];
  const double limit = std::min(
      {std::ranges::max(squares), 1.5 * percentile(squares, 90), most_frequency * most_frequency});
  elastic.bending_frequency = std::sqrt(limit);

  // The shape operator is exact on a regular mesh, and too stiff on any other.
  std::vector<Vec2> errors(weave.points(), Vec2(0));
  for (const Bend& bend : bends) {
    for (int k = 0; k < 3; ++k) errors[bend.at[k]] += Vec2(std::min(bend.error, 4.0), 1);
  }
  const auto fill = [&](size_t i, BendBatch& batch, size_t lane) {
    const Bend& bend = bends[i];
    double quickest = 1e-300;
    for (const uint32_t point : bend.at) quickest = std::max(quickest, squares[point]);
    const Vec2 error = errors[bend.at[0]] + errors[bend.at[1]] + errors[bend.at[2]];
    const double fair = error.y / error.x;
    const auto share = static_cast<float>(std::min({1.0, fair, limit / quickest}));
    for (int k = 0; k < 3; ++k) {
      batch.stiffness[k][lane] = share * bend.stiffness[k][k];
      batch.stiffness[3 + k][lane] = share * bend.stiffness[(k + 1) % 3][(k + 2) % 3];
      batch.rest_angle[k][lane] = bend.rest_angle[k];
    }
    for (int k = 0; k < 4; ++k) batch.per_area[k][lane] = bend.per_area[k];
  };
  elastic.bends.build(
      bends.size(), weave.regions, crew, [&](size_t i) -> auto& { return bends[i].at; }, fill);
}

}  // namespace

Elastic make_elastic(const Weave& weave, std::span<const Fabric> fabrics, double most_frequency,
                     Crew& crew) {
  Elastic elastic{.mass = lumped_masses(weave, fabrics)};
  const double unit_mass = fabrics[0].density * weave.cell * weave.cell;
  elastic.membranes.build(
      weave.triangles.size(), weave.regions, crew,
      [&](size_t i) -> auto& { return weave.triangles[i]; },
      [&](size_t i, MembraneBatch& batch, size_t lane) {
        const Fabric& fabric = fabrics[weave.piece[weave.triangles[i][0]]];
        fill_membrane(weave, i, fabric, unit_mass, batch, lane);
      });
  add_bends(weave, fabrics, most_frequency, crew, elastic);
  return elastic;
}

std::vector<hwy::AlignedVector<TetherBatch>> make_tethers(const Weave& weave,
                                                          std::span<const uint32_t> pins,
                                                          double slack) {
  std::vector<hwy::AlignedVector<TetherBatch>> tethers(weave.regions.size());
  if (pins.empty()) return tethers;

  // Shear lets an edge grow to the sum of its runs along warp and weft, and no further.
  struct Link {
    uint32_t to;
    float length;
  };
  std::vector<uint32_t> ends(weave.points() + 1);
  for (const Triangle& triangle : weave.triangles) {
    for (const uint32_t point : triangle) ends[point + 1] += 2;
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Link> links(ends.back());
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    const Vec3 warp = weave.warp[i], weft = cross(normalized(weave.normal(i)), warp);
    for (size_t k = 0; k < 3; ++k) {
      const Vec3 side = weave.side(i, k);
      const auto most = static_cast<float>(
          std::max(std::abs(dot(side, warp)) + std::abs(dot(side, weft)), length(side)));
      const uint32_t a = weave.triangles[i][(k + 1) % 3], b = weave.triangles[i][(k + 2) % 3];
      links[ends[a]++] = {b, most};
      links[ends[b]++] = {a, most};
    }
  }

  using Reach = std::pair<double, uint32_t>;
  std::priority_queue<Reach, std::vector<Reach>, std::greater<>> front;
  std::vector<Reach> nearest(weave.points(), {infinity, no_index});  // With the pin
  for (const uint32_t pin : pins) front.push(nearest[pin] = {0, pin});
  while (!front.empty()) {
    const auto [far, point] = front.top();
    front.pop();
    if (far > nearest[point].first) continue;
    for (uint32_t i = point > 0 ? ends[point - 1] : 0; i < ends[point]; ++i) {
      const auto [to, length] = links[i];
      if (far + length >= nearest[to].first) continue;
      nearest[to] = {far + length, nearest[point].second};
      front.emplace(far + length, to);
    }
  }

  for (uint32_t first = 0; first < weave.points(); first += batch_size) {
    TetherBatch batch{first};
    for (uint32_t lane = 0; lane < batch_size; ++lane) {
      const uint32_t point = batch.pin[lane] = first + lane;
      if (point >= weave.points() || nearest[point].second == no_index) continue;
      batch.pin[lane] = nearest[point].second;
      batch.length[lane] = nearest[point].first * slack;
    }
    if (std::ranges::max(batch.length) > 0) tethers[weave.regions.of(first)].push_back(batch);
  }
  return tethers;
}

}  // namespace moulage::cloth
