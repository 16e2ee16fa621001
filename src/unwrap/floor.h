#pragma once

#include <optional>

#include "moulage/unwrap/outline.h"

namespace moulage::atlas {

/// The texels [begin, end) of one row.
struct Run {
  int row, begin, end;
};

/// The room that a chart takes with its gutter, in rows that may be several texels high.
struct Footprint {
  std::vector<Run> runs;  ///< The first is the longest
  glm::ivec2 size{0};     ///< Texels across, and rows
  Vec2 offset{0};         ///< Of the chart's origin from the footprint's, in texels
  double middle = 0;      ///< The row of its centre of mass

  /// `texels_from_chart` turns and scales the outline, as a complex number.
  Footprint(std::span<const Segment> outline, const Vec2& texels_from_chart, double row_height,
            int gutter);
};

/// What is still free of the texture. Each row is a list of gaps, so a search skips a whole
/// obstacle at a step.
class Floor {
 public:
  Floor(int width, int rows);

  /// The lowest and then leftmost place for the footprint, as a texel and a row in [first, last].
  [[nodiscard]] std::optional<glm::ivec2> find(const Footprint& footprint, int first,
                                               int last) const;
  void take(const Footprint& footprint, glm::ivec2 place);

 private:
  struct Gap {
    int begin, end;
  };

  [[nodiscard]] int slide(const Run& run, int row, int x) const;

  int width_;
  std::vector<std::vector<Gap>> gaps_;
  std::vector<int> widest_;  ///< Each row's widest gap
};

}  // namespace moulage::atlas
