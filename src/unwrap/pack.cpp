#include "moulage/unwrap/pack.h"

#include <algorithm>
#include <array>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"
#include "moulage/unwrap/floor.h"

namespace moulage::atlas {
namespace {

/// Coverage at which no more seams are worth it.
constexpr double good_coverage = 0.74;
/// The coverage that it must gain to have e times the charts.
constexpr double chart_price = 0.08;
/// A chart of fewer triangles is never cut, since it is most likely one face of a low model.
constexpr uint32_t least_triangles_to_cut = 12;
/// Among more charts than this, the smaller ones are placed with less searching.
constexpr size_t many_charts = 400;

using Charts = std::vector<std::shared_ptr<const Chart>>;

struct Layout {
  std::vector<PlacedChart> placed;  ///< Empty if they did not fit
  double coverage = 0;
};

bool is_smaller(const std::shared_ptr<const Chart>& a, const std::shared_ptr<const Chart>& b) {
  const auto bulk = [](const Hull& hull) { return hull.area + 0.1 * hull.size.x * hull.size.x; };
  return bulk(a->hull) < bulk(b->hull);
}

class Packer {
 public:
  Packer(Charts charts, int size, int gutter)
      : charts_(std::move(charts)),
        size_(size),
        gutter_(gutter),
        rows_(std::min<int>(size, std::max(512.0, 40 * std::sqrt(charts_.size())))) {
    std::ranges::stable_sort(charts_, is_smaller);
    for (const auto& chart : charts_) area_ += chart->area;
  }

  /// Drops the charts in, largest first. One that does not fit is cut while `cuts` last.
  [[nodiscard]] Layout attempt(double coverage, int cuts, const Context& context) const {
    const double scale = size_ * std::sqrt(coverage / area_);
    Floor floor(size_, rows_);
    Layout layout{.coverage = coverage};
    int first_row = 0;
    for (Charts left = charts_; !left.empty();) {
      context.check_cancelled();
      const std::shared_ptr<const Chart> chart = std::move(left.back());
      left.pop_back();
      // What the last chart passed over will not fit this one either, until they are much smaller.
      const bool hurried = layout.placed.size() > many_charts;
      if (!hurried || layout.placed.size() % (charts_.size() / 50 + 1) == 0) first_row = 0;
      std::optional<PlacedChart> placed = place(floor, chart, scale, hurried, first_row);
      if (!placed && first_row > 0) placed = place(floor, chart, scale, hurried, first_row = 0);
      if (placed) {
        layout.placed.push_back(std::move(*placed));
        continue;
      }
      if (cuts <= 0 || chart->patch.size() < least_triangles_to_cut) return {};
      std::vector<Chart> pieces = chart->halves(context);
      if (pieces.empty()) return {};
      cuts -= static_cast<int>(pieces.size()) - 1;
      for (Chart& piece : pieces) {
        const auto shared = std::make_shared<const Chart>(std::move(piece));
        left.insert(std::ranges::upper_bound(left, shared, is_smaller), shared);
      }
    }
    return layout;
  }

  /// Two at once, however many threads there are, so that the result is the same.
  [[nodiscard]] std::array<Layout, 2> attempts(Vec2 coverages, int cuts,
                                               const Context& context) const {
    std::array<Layout, 2> layouts;
    context.parallel_each(2, 1,
                          [&](size_t i) { layouts[i] = attempt(coverages[i], cuts, context); });
    return layouts;
  }

 private:
  /// Takes the place and the turn at which the chart lies lowest.
  std::optional<PlacedChart> place(Floor& floor, const std::shared_ptr<const Chart>& chart,
                                   double scale, bool hurried, int& first_row) const {
    // A boxy chart stays square to the texels, so that its edges do not alias.
    const bool is_boxy = chart->hull.area > 0.9 * chart->hull.size.x * chart->hull.size.y;
    const int turns = is_boxy || hurried || chart->area < 1e-3 * area_ ? 4 : 16;
    const double row_height = static_cast<double>(size_) / rows_;
    std::optional<Footprint> best;
    PlacedChart placed{chart};
    glm::ivec2 best_place(0);
    double least = rows_;
    for (int i = 0; i < turns; ++i) {
      const auto [sine, cosine] = portable::sin_cos_degrees(360.0 * i / turns);
      const Vec2 turn = scale * times(chart->hull.turn, {cosine, sine});
      Footprint footprint(chart->outline, turn, row_height, gutter_);
      const double height = (footprint.middle + footprint.size.y) / 2;
      const auto found =
          floor.find(footprint, first_row, static_cast<int>(std::ceil(least - height - 1e-6)) - 1);
      if (!found) continue;
      least = found->y + height;
      best_place = *found;
      placed = {chart, turn, Vec2(found->x, found->y * row_height) + footprint.offset};
      best = std::move(footprint);
    }
    if (!best) return {};
    floor.take(*best, best_place);
    first_row = std::max(best_place.y - best->size.y, 0);
    return placed;
  }

  Charts charts_;  ///< Smallest first
  int size_, gutter_, rows_;
  double area_ = 0;
};

Layout largest_uncut(const Packer& packer, const Context& context) {
  Layout best;
  double too_much = 1;
  Vec2 coverages(0.64, 0.74);
  for (int round = 0; too_much - best.coverage > 0.015 * too_much && too_much > 1e-3; ++round) {
    context.progress("Packing charts", std::min(round / 8.0, 0.6));
    auto [lower, higher] = packer.attempts(coverages, 0, context);
    if (!higher.placed.empty()) {
      best = std::move(higher);
    } else if (!lower.placed.empty()) {
      best = std::move(lower);
      too_much = coverages[1];
    } else {
      too_much = coverages[0];
    }
    coverages = best.coverage + (too_much - best.coverage) * Vec2(1, 2) / 3.0;
  }
  return best;
}

}  // namespace

std::vector<PlacedChart> pack(std::vector<Chart> charts, int size, int gutter,
                              const Context& context) {
  Charts shared;
  for (Chart& chart : charts) shared.push_back(std::make_shared<const Chart>(std::move(chart)));
  const Packer packer(std::move(shared), size, gutter);
  Layout best = largest_uncut(packer, context);
  if (best.placed.empty()) {
    fail(
        "{} charts do not fit in {} by {} texels with a gutter of {}; use a larger texture or a "
        "narrower gutter",
        charts.size(), size, size, gutter);
  }

  const auto merit = [](const Layout& layout) {
    return layout.coverage - chart_price * portable::log(layout.placed.size() + 8.0);
  };
  const int cuts = static_cast<int>(charts.size() / 2 + 12);
  if (best.coverage >= good_coverage) return std::move(best.placed);
  for (const double coverage : {0.78, 0.74, 0.7, 0.64, 0.56, 0.48, 0.38, 0.28}) {
    if (coverage <= best.coverage + 0.015) break;
    context.progress("Packing charts", 0.8);
    for (Layout& layout : packer.attempts({coverage, coverage - 0.02}, cuts, context)) {
      if (!layout.placed.empty() && merit(layout) > merit(best)) best = std::move(layout);
    }
  }
  return std::move(best.placed);
}

}  // namespace moulage::atlas
