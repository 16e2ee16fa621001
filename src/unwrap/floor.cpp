#include "moulage/unwrap/floor.h"

#include <algorithm>
#include <numeric>

namespace moulage::atlas {
namespace {

/// Keeps charts apart after their UVs are rounded to floats, in texels.
constexpr double slack = 0.01;

/// Part of a row that one segment covers, and whether it crosses the row's middle up or down.
struct Piece {
  int begin, end, winding;
};

}  // namespace

Footprint::Footprint(std::span<const Segment> outline, const Vec2& texels_from_chart,
                     double row_height, int gutter) {
  const double margin = gutter + slack, per_texel = 1 / row_height;
  Vec2 low(infinity), high(-infinity);
  for (const Segment& each : outline) {
    low = glm::min(low, times(texels_from_chart, each.from));
    high = glm::max(high, times(texels_from_chart, each.from));
  }
  offset = margin - low;
  size = glm::ivec2(glm::min((high + offset + margin) * Vec2(1, per_texel), 1e6)) + 1;
  if (size.x >= 1e6 || size.y >= 1e6) return;

  std::vector<std::pair<int, Piece>> pieces;
  std::vector<int> starts(size.y + 1);
  for (const Segment& each : outline) {
    Vec2 a = times(texels_from_chart, each.from) + offset,
         b = times(texels_from_chart, each.to) + offset;
    const int winding = a.y > b.y ? 1 : -1;
    if (a.y > b.y) std::swap(a, b);
    const bool is_level = b.y - a.y < 1e-9;
    const double slope = is_level ? 0 : (b.x - a.x) / (b.y - a.y);
    const int last = std::min<int>((b.y + margin) * per_texel, size.y - 1);
    for (int row = static_cast<int>((a.y - margin) * per_texel); row <= last; ++row) {
      const double from = a.x + slope * std::max(row * row_height - margin - a.y, 0.0);
      const double to = b.x - slope * std::max(b.y - (row + 1) * row_height - margin, 0.0);
      const double level = (row + 0.5) * row_height;
      pieces.push_back({row,
                        {std::max(static_cast<int>(std::min(from, to) - margin), 0),
                         std::min(static_cast<int>(std::max(from, to) + margin) + 1, size.x),
                         a.y <= level && level < b.y ? winding : 0}});
      ++starts[row];
    }
  }
  for (int row = 0; row < size.y; ++row) starts[row + 1] += starts[row];
  std::vector<Piece> sorted(pieces.size());
  for (const auto& [row, piece] : pieces) sorted[--starts[row]] = piece;

  double mass = 0;
  for (int row = 0; row < size.y; ++row) {
    const auto in_row = std::span(sorted).subspan(starts[row], starts[row + 1] - starts[row]);
    std::ranges::sort(in_row, {}, &Piece::begin);
    int inside = 0;
    for (const Piece& piece : in_row) {
      if (runs.empty() || runs.back().row != row ||
          (inside == 0 && piece.begin > runs.back().end)) {
        runs.push_back({row, piece.begin, piece.end});
      }
      runs.back().end = std::max(runs.back().end, piece.end);
      inside += piece.winding;
    }
  }
  for (const Run& run : runs) {
    mass += run.end - run.begin;
    middle += (run.end - run.begin) * (run.row + 0.5);
  }
  middle /= mass;
  std::ranges::iter_swap(runs.begin(), std::ranges::max_element(runs, {}, [](const Run& run) {
                           return run.end - run.begin;
                         }));
}

Floor::Floor(int width, int rows)
    : width_(width), gaps_(rows, {{0, width}}), widest_(rows, width) {}

/// The least place from x on at which the run is clear, or the width.
int Floor::slide(const Run& run, int row, int x) const {
  if (widest_[row + run.row] < run.end - run.begin) return width_;
  for (const Gap& gap : gaps_[row + run.row]) {
    const int place = std::max(x, gap.begin - run.begin);
    if (place + run.end <= gap.end) return place;
  }
  return width_;
}

std::optional<glm::ivec2> Floor::find(const Footprint& footprint, int first, int last) const {
  const std::span<const Run> runs = footprint.runs;
  if (footprint.size.x > width_) return {};
  last = std::min<int>(last, static_cast<int>(gaps_.size()) - footprint.size.y);
  // Runs are tried far apart, since neighbours tend to agree, and from the one that failed last.
  size_t stride = runs.size() * 5 / 13 + 1, at = 0;
  while (std::gcd(stride, runs.size()) != 1) ++stride;
  for (int row = first; row <= last; ++row) {
    int x = slide(runs[0], row, 0);
    for (size_t clear = 0; x + footprint.size.x <= width_;) {
      const int place = slide(runs[at], row, x);
      if (place != x) {
        x = place, clear = 0;
        if (x + footprint.size.x > width_) break;
      }
      if (++clear == runs.size()) return glm::ivec2(x, row);
      at += stride;
      if (at >= runs.size()) at -= runs.size();
    }
  }
  return {};
}

void Floor::take(const Footprint& footprint, glm::ivec2 place) {
  for (const Run& run : footprint.runs) {
    std::vector<Gap>& gaps = gaps_[place.y + run.row];
    const auto gap = std::ranges::lower_bound(gaps, place.x + run.end, {}, &Gap::end);
    const Gap before{gap->begin, place.x + run.begin};
    gap->begin = place.x + run.end;
    gaps.insert(gap, before);
    std::erase_if(gaps, [](const Gap& each) { return each.begin == each.end; });
    int& widest = widest_[place.y + run.row] = 0;
    for (const Gap& each : gaps) widest = std::max(widest, each.end - each.begin);
  }
}

}  // namespace moulage::atlas
