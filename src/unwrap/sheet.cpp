// Untangling follows Garanzha and others, "Foldover-free maps in 50 lines of code", 2021, but moves
// one vertex at a time, since so few need it.
#include "moulage/unwrap/sheet.h"

#include <algorithm>
#include <functional>
#include <glm/mat2x2.hpp>
#include <numeric>
#include <utility>

namespace moulage::atlas {
namespace {

/// A triangle that is squeezed to less than this along any line is crushed.
constexpr double least_scale = 0.55;
constexpr int most_sweeps = 30;

/// One triangle's distortion, as a function of a step of one of its vertices.
struct Term {
  double squares, determinant, stiffness;
  Vec2 squares_slope, determinant_slope;

  Term(const Jacobian& j, const Vec2& slope)
      : squares(j.squares()), determinant(j.determinant()), stiffness(dot(slope, slope)) {
    const Vec2 a = times(j.similar, slope), b = times(j.skew, conjugate(slope));
    squares_slope = 2.0 * (a + b);
    determinant_slope = a - b;
  }
};

/// The determinant, kept above zero.
double softened(double determinant, double softness) {
  const double root = std::sqrt(determinant * determinant + softness * softness);
  return determinant > 0 ? (determinant + root) / 2
                         : softness * softness / (2 * (root - determinant));
}

/// One damped Newton step.
Vec2 best_step(std::span<const Term> terms) {
  const double worst = std::ranges::min(terms, {}, &Term::determinant).determinant;
  const double softness = worst > 0 ? 1e-3 * std::min(worst, 1.0) : 0.1 - 0.2 * worst;
  const auto energy = [&](const Vec2& step) {
    double sum = 0;
    for (const Term& term : terms) {
      const double d = term.determinant + dot(term.determinant_slope, step);
      const double squares = term.squares + dot(term.squares_slope + term.stiffness * step, step);
      sum += (squares + d * d + 1) / softened(d, softness);
    }
    return sum;
  };
  Vec2 gradient(0);
  glm::dmat2 hessian(0);
  for (const Term& term : terms) {
    const double d = term.determinant, soft = softened(d, softness), top = term.squares + d * d + 1;
    const double rate = 1 / std::sqrt(d * d + softness * softness);  // Of log(soft)
    const Vec2& n = term.determinant_slope;
    gradient += (term.squares_slope + (2 * d - top * rate) * n) / soft;
    hessian +=
        (glm::dmat2(2 * term.stiffness) + (2 + 2 * top * rate * rate) * outerProduct(n, n)) / soft;
  }
  const double before = energy(Vec2(0));
  Vec2 step = -2.0 * (inverse(hessian) * gradient);
  for (int halvings = 0; halvings < 8; ++halvings, step /= 2) {
    if (energy(step) < before) return step;
  }
  return Vec2(0);
}

}  // namespace

Sheet::Sheet(const WholeSurface& whole, const Patch& patch) : elements(patch.size()) {
  Sets fans(patch.edges.size());
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    if (patch.edges[c].twin != no_index) fans.join(c, next_corner(patch.edges[c].twin));
  }
  const auto [vertices, count] = fans.numbered();
  uvs.resize(count);
  for (size_t t = 0; t < elements.size(); ++t) {
    const double base = whole.shapes[patch.triangles[t]].base;
    const Vec2 apex = whole.shapes[patch.triangles[t]].apex;
    const Vec2 second(1 / base, -apex.x / (base * apex.y)), third(0, 1 / apex.y);
    elements[t] = {{vertices[3 * t], vertices[3 * t + 1], vertices[3 * t + 2]},
                   {-second - third, second, third},
                   base * apex.y / 2};
  }
}

bool Sheet::untangle() {
  const auto is_crushed = [&](uint32_t t) {
    const Jacobian j = jacobian(elements[t]);
    return !(length(j.similar) - length(j.skew) >= least_scale);
  };
  const auto is_flipped = [&](uint32_t t) { return !(jacobian(elements[t]).determinant() > 0.02); };
  std::vector<uint32_t> crushed(elements.size());
  std::iota(crushed.begin(), crushed.end(), 0);
  std::erase_if(crushed, std::not_fn(is_crushed));
  if (crushed.empty()) return true;
  if (crushed.size() > elements.size() / 8 + 8) return std::ranges::none_of(crushed, is_flipped);

  std::vector<uint32_t> firsts(uvs.size(), no_index), nexts(3 * elements.size());
  for (uint32_t c = 0; c < nexts.size(); ++c)
    nexts[c] = std::exchange(firsts[elements[c / 3].vertices[c % 3]], c);
  const auto make_distinct = [](std::vector<uint32_t>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
  };
  std::vector<uint32_t> movers;
  std::vector<Term> terms;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    movers.clear();
    for (const uint32_t t : crushed)
      movers.insert(movers.end(), elements[t].vertices.begin(), elements[t].vertices.end());
    make_distinct(movers);
    crushed.clear();
    for (const uint32_t vertex : movers) {
      terms.clear();
      for (uint32_t c = firsts[vertex]; c != no_index; c = nexts[c]) {
        terms.emplace_back(jacobian(elements[c / 3]), elements[c / 3].slopes[c % 3]);
        crushed.push_back(c / 3);
      }
      uvs[vertex] += best_step(terms);
    }
    make_distinct(crushed);
    std::erase_if(crushed, std::not_fn(is_crushed));
    if (sweep >= 3 && std::ranges::none_of(crushed, is_flipped)) return true;
  }
  return false;
}

}  // namespace moulage::atlas
