#include "moulage/mesh/partition.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "moulage/mesh/leaf.h"
#include "moulage/mesh/seams.h"

namespace moulage {
namespace {

constexpr size_t grain = 32768;
constexpr int axis_bits = 10;

/// A point and its Morton code.
struct Keyed {
  /// Left unset, so that the threads that fill a vector of them also fault its pages in.
  Keyed() {}
  Keyed(uint32_t its_code, uint32_t its_point) : code(its_code), point(its_point) {}
  auto operator<=>(const Keyed&) const = default;

  uint32_t code, point;
};

/// Puts two zero bits after each of ten.
uint32_t spread(uint32_t x) {
  x = (x | x << 16) & 0x030000ff;
  x = (x | x << 8) & 0x0300f00f;
  x = (x | x << 4) & 0x030c30c3;
  return (x | x << 2) & 0x09249249;
}

using Cursors = std::array<uint32_t, 1 << axis_bits>;

/// A stable counting sort on ten bits of the code. Returns where each digit's run ends.
Cursors sort_by_digit(std::span<const Keyed> from, Keyed* to, int digit, const Context& context) {
  const auto digit_of = [shift = digit * axis_bits](Keyed keyed) {
    return keyed.code >> shift & ((1 << axis_bits) - 1);
  };
  std::vector<Cursors> chunks((from.size() + grain - 1) / grain);
  context.parallel_for(from.size(), grain, [&](size_t begin, size_t end) {
    Cursors& counts = chunks[begin / grain];
    for (const Keyed keyed : from.subspan(begin, end - begin)) ++counts[digit_of(keyed)];
  });
  uint32_t total = 0;
  for (size_t value = 0; value < Cursors().size(); ++value) {
    for (Cursors& cursors : chunks) total += std::exchange(cursors[value], total);
  }
  context.parallel_for(from.size(), grain, [&](size_t begin, size_t end) {
    Cursors& cursors = chunks[begin / grain];
    for (const Keyed keyed : from.subspan(begin, end - begin))
      to[cursors[digit_of(keyed)]++] = keyed;
  });
  return chunks.back();
}

void sort_by_code(std::vector<Keyed>& keyed, const Context& context) {
  if (keyed.size() < 4096) return std::sort(keyed.begin(), keyed.end());
  // The top digit first, so that the other two are sorted in cache and in parallel.
  std::vector<Keyed> sorted(keyed.size());
  const auto ends = sort_by_digit(keyed, sorted.data(), 2, context);
  context.parallel_each(ends.size(), 16, [&](size_t run) {
    const uint32_t begin = run > 0 ? ends[run - 1] : 0;
    const std::span<Keyed> items(sorted.data() + begin, ends[run] - begin);
    if (items.size() < 128) return std::sort(items.begin(), items.end());
    sort_by_digit(items, &keyed[begin], 0, context);
    sort_by_digit({&keyed[begin], items.size()}, items.data(), 1, context);
  });
  keyed = std::move(sorted);
}

/// The points in the curve's order. Every code is zero if they coincide, or span more than a double
/// can hold.
std::vector<Keyed> along_curve(std::span<const uint32_t> points, std::span<const Vec3> positions,
                               const Context& context) {
  std::vector<Box> boxes(points.size() / grain + 1);
  context.parallel_for(points.size(), grain, [&](size_t begin, size_t end) {
    Box part;
    for (size_t i = begin; i < end; ++i) part.add(positions[points[i]]);
    boxes[begin / grain] = part;
  });
  Box box;
  for (const Box& part : boxes) box.add(part);
  const double side = std::max({box.size().x, box.size().y, box.size().z});
  const double scale = ((1 << axis_bits) - 0.5) / side;
  const bool has_cells = std::isnormal(scale);

  std::vector<Keyed> keyed(points.size());
  context.parallel_each(points.size(), grain, [&](size_t i) {
    const glm::uvec3 cell(has_cells ? (positions[points[i]] - box.min) * scale : Vec3(0));
    keyed[i] = {spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z), points[i]};
  });
  sort_by_code(keyed, context);
  return keyed;
}

/// Gives each vertex of one cell, which are in rising order, the first that it coincides with.
void weld_cell(std::span<const Keyed> cell, std::span<const Vec3> positions,
               std::span<uint32_t> point_of_vertex, const Context& context) {
  const auto position = [&](Keyed keyed) { return positions[keyed.point]; };
  if (cell.size() <= 64) {
    for (const Keyed each : cell.subspan(1)) {
      const auto first = std::ranges::find(cell, position(each), position);
      if (first != cell.end()) point_of_vertex[each.point] = first->point;
    }
    return;
  }
  std::vector<Vec3> crowd(cell.size());
  std::ranges::transform(cell, crowd.begin(), position);
  const std::vector<uint32_t> firsts = weld(crowd, context);
  for (size_t i = 0; i < cell.size(); ++i) {
    point_of_vertex[cell[i].point] = cell[firsts[i]].point;
  }
}

class Partition {
 public:
  Partition(std::span<uint32_t> points, std::span<const Vec3> positions, const Context& context)
      : points_(points), positions_(positions), context_(context) {}

  /// Orders and cuts points [begin, end).
  void add(uint32_t begin, uint32_t end) {
    const auto keyed = along_curve(points_.subspan(begin, end - begin), positions_, context_);
    if (!keyed.empty() && keyed.back().code != 0) return add_sorted(keyed, begin);
    // The curve cannot tell the points apart, so any cuts will do.
    while (begin < end) ends.push_back(begin = std::min(end, begin + max_leaf_size));
  }

  void add_sorted(std::span<const Keyed> keyed, uint32_t begin) {
    std::ranges::transform(keyed, points_.begin() + begin, &Keyed::point);
    if (!keyed.empty()) cut(keyed, begin);
  }

  std::vector<uint32_t> ends;

 private:
  /// Cuts where the highest differing bit flips, which halves a cell of the octree.
  void cut(std::span<const Keyed> run, uint32_t begin) {
    const uint32_t end = begin + run.size();
    if (run.size() <= max_leaf_size) return finish_leaf(begin, end);
    const uint32_t bit = std::bit_floor(run.front().code ^ run.back().code);
    if (bit == 0) return add(begin, end);
    const auto in_lower_half = [&](Keyed keyed) { return (keyed.code & bit) == 0; };
    const size_t lower = std::ranges::partition_point(run, in_lower_half) - run.begin();
    cut(run.first(lower), begin);
    cut(run.subspan(lower), begin + lower);
  }

  /// Where the surface only clips a cell, the few points there join the leaf before.
  void finish_leaf(uint32_t begin, uint32_t end) {
    const uint32_t earlier = ends.size() > 1 ? ends[ends.size() - 2] : 0;
    const bool scrap = std::min(end - begin, begin - earlier) < max_leaf_size / 6;
    if (!ends.empty() && scrap && end - earlier <= max_leaf_size) ends.pop_back();
    ends.push_back(end);
  }

  std::span<uint32_t> points_;
  std::span<const Vec3> positions_;
  const Context& context_;
};

}  // namespace

std::vector<uint32_t> partition_into_leaves(std::span<uint32_t> points,
                                            std::span<const Vec3> positions,
                                            const Context& context) {
  Partition partition(points, positions, context);
  partition.add(0, points.size());
  return std::move(partition.ends);
}

WeldedLeaves weld_into_leaves(std::span<const Vec3> positions, const Context& context) {
  std::vector<uint32_t> points(positions.size());
  std::iota(points.begin(), points.end(), 0);
  std::vector<Keyed> keyed = along_curve(points, positions, context);

  std::vector<uint32_t> point_of_vertex = points;
  std::atomic<bool> any_share = false;
  const auto continues = [&](size_t i) {
    return i > 0 && i < keyed.size() && keyed[i].code == keyed[i - 1].code;
  };
  context.parallel_each(keyed.size(), grain, [&](size_t first) {
    if (!continues(first + 1) || continues(first)) return;
    size_t end = first + 2;
    while (continues(end)) ++end;
    weld_cell({&keyed[first], end - first}, positions, point_of_vertex, context);
    if (!any_share) any_share = true;
  });
  if (any_share) {
    std::erase_if(keyed, [&](Keyed each) { return point_of_vertex[each.point] != each.point; });
  }

  if (keyed.size() == points.size()) point_of_vertex = std::vector<uint32_t>();
  points.resize(keyed.size());
  Partition partition(points, positions, context);
  partition.add_sorted(keyed, 0);
  return {std::move(point_of_vertex), std::move(points), std::move(partition.ends)};
}

}  // namespace moulage
