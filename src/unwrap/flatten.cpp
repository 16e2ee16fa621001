#include "moulage/unwrap/flatten.h"

#include <Eigen/SparseCholesky>
#include <algorithm>

#include "moulage/unwrap/sheet.h"

namespace moulage::atlas {
namespace {

constexpr int most_iterations = 12;
/// A mean hides a small, crushed tip. So triangles that are scaled by more than this along any line
/// are counted too, and their share of the area may be a part of the stretch that is allowed.
constexpr double worst_scale = 1.5, worst_share = 0.15;

Vec2 direction(const Vec2& v) {
  const double size = length(v);
  return size > 0 ? v * (1 / size) : Vec2(1, 0);
}

/// The triangles in order of their distance from `seeds`, in steps.
std::vector<uint32_t> spread(const Patch& patch, std::span<const uint32_t> seeds) {
  std::vector<uint8_t> seen(patch.size());
  std::vector<uint32_t> order;
  order.reserve(patch.size());
  const auto add = [&](uint32_t t) {
    if (!std::exchange(seen[t], 1)) order.push_back(t);
  };
  std::ranges::for_each(seeds, add);
  for (size_t i = 0; i < order.size(); ++i) {
    for (uint32_t c = 3 * order[i], end = c + 3; c < end; ++c) {
      if (patch.edges[c].twin != no_index) add(patch.edges[c].twin / 3);
    }
  }
  return order;
}

/// How each triangle turns when the patch is unfolded from its middle, each taking the mean of what
/// its neighbours ask. That is exact for a developable patch, and close for others.
std::vector<Vec2> unfolded_turns(const Patch& patch, const Sheet& sheet,
                                 std::span<const uint32_t> rim) {
  const uint32_t middle = spread(patch, rim).back();
  const auto inward = [&](uint32_t c) {
    return direction(sheet.elements[c / 3].slopes[previous_corner(c) % 3]);
  };
  std::vector<Vec2> turns(patch.size(), Vec2(0));
  for (const uint32_t t : spread(patch, std::span(&middle, 1))) {
    Vec2 sum(0);
    for (uint32_t c = 3 * t; c < 3 * t + 3; ++c) {
      const uint32_t twin = patch.edges[c].twin;
      if (twin == no_index || turns[twin / 3] == Vec2(0)) continue;
      sum -= times(times(turns[twin / 3], inward(twin)), conjugate(inward(c)));
    }
    turns[t] = direction(sum);
  }
  return turns;
}

/// Finds the vertices that best give each triangle its turn. The matrix is factored once.
class Stitcher {
 public:
  explicit Stitcher(Sheet& sheet) : sheet_(sheet) {
    std::vector<Eigen::Triplet<double>> entries{{0, 0, 1.0}};  // It holds vertex 0 at the origin.
    entries.reserve(3 * sheet.elements.size() + sheet.uvs.size() + 1);
    std::vector<double> diagonal(sheet.uvs.size());
    for (const auto& [vertices, slopes, area] : sheet.elements) {
      for (int k = 0, j = 2; k < 3; j = k++) {
        diagonal[vertices[k]] += area * dot(slopes[k], slopes[k]);
        entries.emplace_back(std::max(vertices[j], vertices[k]), std::min(vertices[j], vertices[k]),
                             area * dot(slopes[j], slopes[k]));
      }
    }
    for (size_t i = 0; i < diagonal.size(); ++i) entries.emplace_back(i, i, diagonal[i]);
    Eigen::SparseMatrix<double> matrix(diagonal.size(), diagonal.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    solver_.compute(matrix);
  }

  [[nodiscard]] bool works() const { return solver_.info() == Eigen::Success; }

  /// Eigen would solve for u and then for v. Both at once read the factor half as often.
  void stitch(std::span<const Vec2> turns) {
    const int* order = solver_.permutationP().indices().data();
    std::vector<Vec2> x(sheet_.uvs.size(), Vec2(0));
    for (size_t t = 0; t < turns.size(); ++t) {
      const auto& [vertices, slopes, area] = sheet_.elements[t];
      for (int k = 0; k < 3; ++k) x[order[vertices[k]]] += times(area * turns[t], slopes[k]);
    }
    const auto& factor = solver_.matrixL().nestedExpression();
    const int *starts = factor.outerIndexPtr(), *rows = factor.innerIndexPtr();
    const double* values = factor.valuePtr();
    for (size_t column = 0; column < x.size(); ++column) {
      const Vec2 known = x[column] /= values[starts[column]];
      for (int i = starts[column] + 1; i < starts[column + 1]; ++i) x[rows[i]] -= values[i] * known;
    }
    for (size_t column = x.size(); column-- > 0;) {
      Vec2 sum = x[column];
      for (int i = starts[column] + 1; i < starts[column + 1]; ++i) sum -= values[i] * x[rows[i]];
      x[column] = sum / values[starts[column]];
    }
    for (size_t i = 0; i < x.size(); ++i) sheet_.uvs[i] = x[order[i]];
  }

 private:
  Sheet& sheet_;
  Eigen::SimplicialLLT<Eigen::SparseMatrix<double>> solver_;
};

/// Gives up early, with false, once it is clear that the stretch will be too much.
bool relax(Sheet& sheet, std::vector<Vec2> turns, double most_stretch) {
  Stitcher stitcher(sheet);
  if (!stitcher.works()) return false;
  double before = infinity;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    stitcher.stitch(turns);
    double strain = 0, area = 0;  // The mean strain is about the stretch, less 1.
    for (size_t t = 0; t < turns.size(); ++t) {
      const Jacobian j = sheet.jacobian(sheet.elements[t]);
      turns[t] = direction(j.similar);
      strain += 2 * sheet.elements[t].area *
                (dot(j.similar - turns[t], j.similar - turns[t]) + dot(j.skew, j.skew) / 2);
      area += sheet.elements[t].area;
    }
    strain /= area;
    if (!(strain - 4 * (before - strain) < 1.5 * (most_stretch - 1))) return false;
    if (strain < 1e-8 || strain > 0.98 * before) break;
    before = strain;
  }
  return true;
}

/// Whether just one of the border's loops runs counter-clockwise. Another would be a hole that has
/// turned inside out, with the triangles around it overlapping.
bool has_one_outside(const Patch& patch, const Sheet& sheet) {
  const auto vertex = [&](uint32_t c) { return sheet.elements[c / 3].vertices[c % 3]; };
  std::vector<uint32_t> nexts(sheet.uvs.size(), no_index);
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    if (patch.edges[c].twin == no_index) nexts[vertex(c)] = vertex(next_corner(c));
  }
  int outsides = 0;
  for (uint32_t first = 0; first < nexts.size(); ++first) {
    double area = 0;
    for (uint32_t at = first; nexts[at] != no_index; at = std::exchange(nexts[at], no_index)) {
      area += cross(sheet.uvs[at] - sheet.uvs[first], sheet.uvs[nexts[at]] - sheet.uvs[first]);
    }
    outsides += area > 0;
  }
  return outsides == 1;
}

}  // namespace

std::optional<Chart> flatten(const WholeSurface& whole, Patch patch, double most_stretch) {
  std::vector<uint32_t> rim;
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    if (patch.edges[c].twin == no_index) rim.push_back(c / 3);
  }
  if (rim.empty()) return {};
  Sheet sheet(whole, patch);
  if (!relax(sheet, unfolded_turns(patch, sheet, rim), most_stretch) || !sheet.untangle())
    return {};

  double area = 0, flat_area = 0, squares = 0, worst_area = 0;
  for (const Sheet::Element& element : sheet.elements) {
    const Jacobian j = sheet.jacobian(element);
    const double even = length(j.similar), uneven = length(j.skew);
    if (even + uneven > worst_scale || even - uneven < 1 / worst_scale) worst_area += element.area;
    area += element.area;
    flat_area += element.area * j.determinant();
    squares += element.area * j.squares() / (2 * j.determinant() * j.determinant());
  }
  const double stretch = std::sqrt(squares * flat_area) / area, scale = std::sqrt(area / flat_area);
  if (!(stretch <= most_stretch) || worst_area > worst_share * (most_stretch - 1) * area ||
      !has_one_outside(patch, sheet))
    return {};

  std::vector<Vec2> uvs;
  uvs.reserve(patch.edges.size());
  for (const Sheet::Element& element : sheet.elements) {
    for (const uint32_t vertex : element.vertices) uvs.push_back(scale * sheet.uvs[vertex]);
  }
  Chart chart(std::move(patch), std::move(uvs));
  chart.stretch = stretch;
  if (crosses_itself(chart.outline)) return {};
  return chart;
}

}  // namespace moulage::atlas
