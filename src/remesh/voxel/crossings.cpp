// Each triangle is rasterised along each axis. Ties are broken as if the grid were shifted by
// (ε, ε², ε³), so the three axes agree (Edelsbrunner and Mücke, "Simulation of simplicity", 1990).
#include "moulage/remesh/voxel/crossings.h"

#include <algorithm>

namespace moulage::voxel {
namespace {

using Wide = glm::vec<3, int64_t>;
__extension__ using Huge = __int128;
constexpr int64_t one = 1 << fraction_bits;

/// Twice the signed area that a side of a triangle spans with a point, seen along an axis.
struct Side {
  int64_t per_u, per_v, at_origin;
  int64_t least;  ///< The smallest area that counts as inside

  Side(const Wide& from, const Wide& to, int u, int v, int64_t facing)
      : per_u((from[v] - to[v]) * facing),
        per_v((to[u] - from[u]) * facing),
        at_origin(-per_u * from[u] - per_v * from[v]) {
    const auto [major, minor] = u < v ? std::pair(per_u, per_v) : std::pair(per_v, per_u);
    least = (major != 0 ? major : minor) > 0 ? 0 : 1;
  }

  [[nodiscard]] int64_t area(int i, int j) const {
    return (per_u * i + per_v * j) * one + at_origin;
  }
};

class Rasteriser {
 public:
  Rasteriser(const Grid& grid, std::vector<Crossing>& found) : grid_(grid), found_(found) {}

  void add(const FixedPoint& a, const FixedPoint& b, const FixedPoint& c, uint32_t triangle) {
    // A shifted line at the triangle's lowest coordinate is within it, and at its highest is not.
    first_ = (min(a, min(b, c)) + int{one - 1}) >> fraction_bits;
    end_ = (max(a, max(b, c)) + int{one - 1}) >> fraction_bits;
    if ((first_.x < end_.x) + (first_.y < end_.y) + (first_.z < end_.z) < 2) return;
    a_ = a, b_ = b, c_ = c;
    const Wide ab = b_ - a_, ac = c_ - a_;
    normal_ = {ab.y * ac.z - ab.z * ac.y, ab.z * ac.x - ab.x * ac.z, ab.x * ac.y - ab.y * ac.x};
    triangle_ = triangle;
    scan<0>();
    scan<1>();
    scan<2>();
  }

 private:
  template <int Axis>
  void scan() {
    constexpr int u = (Axis + 1) % 3, v = (Axis + 2) % 3;
    if (normal_[Axis] == 0 || first_[u] == end_[u] || first_[v] == end_[v]) return;
    const int64_t facing = normal_[Axis] > 0 ? 1 : -1;
    const Side sides[] = {{b_, c_, u, v, facing}, {c_, a_, u, v, facing}, {a_, b_, u, v, facing}};
    glm::ivec3 node;
    for (node[v] = first_[v]; node[v] < end_[v]; ++node[v]) {
      const auto [begin, end] = span_of_row(sides, node[v], first_[u], end_[u]);
      for (node[u] = begin; node[u] < end; ++node[u]) {
        const int64_t at_a = sides[0].area(node[u], node[v]),
                      at_b = sides[1].area(node[u], node[v]),
                      at_c = sides[2].area(node[u], node[v]);
        if (((at_a - sides[0].least) | (at_b - sides[1].least) | (at_c - sides[2].least)) < 0)
          continue;
        const double rise = static_cast<double>(at_b) * (b_[Axis] - a_[Axis]) +
                            static_cast<double>(at_c) * (c_[Axis] - a_[Axis]);
        emit(node, Axis, (a_[Axis] + rise / static_cast<double>(normal_[Axis] * facing)) / one);
      }
    }
  }

  /// Narrows a long row to about the part within the triangle, which keeps slivers cheap.
  static std::pair<int, int> span_of_row(std::span<const Side> sides, int j, int begin, int end) {
    if (end - begin < 16) return {begin, end};
    double low = begin, high = end;
    for (const Side& side : sides) {
      if (side.per_u == 0) continue;
      const double zero =
          -static_cast<double>(side.area(0, j)) / static_cast<double>(side.per_u * one);
      if (side.per_u > 0) low = std::clamp<double>(zero - 1, low, end);
      if (side.per_u < 0) high = std::clamp<double>(zero + 2, begin, high);
    }
    return {static_cast<int>(low), static_cast<int>(high)};
  }

  void emit(glm::ivec3 node, int axis, double depth) {
    constexpr double doubt = 1e-6;  // Far more than the rounding in `depth`
    node[axis] = static_cast<int>(depth + doubt);
    if (depth - node[axis] < doubt && is_beyond(node, axis)) --node[axis];
    found_.push_back(
        {Edge::from(grid_.node_at(node), axis), static_cast<float>(depth - node[axis]), triangle_});
  }

  /// Whether the shifted node lies past the triangle's plane along the axis, exactly.
  [[nodiscard]] bool is_beyond(const glm::ivec3& node, int axis) const {
    Huge height = 0;
    for (int k = 0; k < 3; ++k) height += Huge{normal_[k]} * (node[k] * one - a_[k]);
    for (int k = 0; k < 3 && height == 0; ++k) height = normal_[k];
    return (height > 0) == (normal_[axis] > 0);
  }

  const Grid& grid_;
  std::vector<Crossing>& found_;
  Wide a_{}, b_{}, c_{}, normal_{};
  glm::ivec3 first_{}, end_{};  ///< The grid lines that the triangle's box holds
  uint32_t triangle_ = 0;
};

}  // namespace

Crossings find_crossings(const Grid& grid, std::span<const FixedPoint> points,
                         std::span<const uint32_t> corners, const Context& context) {
  const size_t count = corners.size() / 3, grain = std::clamp<size_t>(count / 256, 1, 8192);
  Crossings batches((count + grain - 1) / grain);
  context.parallel_for(count, grain, [&](size_t begin, size_t end) {
    std::vector<Crossing> found;
    Rasteriser rasteriser(grid, found);
    for (size_t i = begin; i < end; ++i) {
      rasteriser.add(points[corners[3 * i]], points[corners[3 * i + 1]], points[corners[3 * i + 2]],
                     i);
    }
    found.shrink_to_fit();
    batches[begin / grain] = std::move(found);
  });
  return batches;
}

}  // namespace moulage::voxel
