#include "moulage/mesh/partition.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "moulage/mesh/leaf.h"

namespace moulage {
namespace {

constexpr size_t grain = 32768;
constexpr int axis_bits = 10;

/// A Morton code in the upper half, and a point in the lower.
using Keyed = uint64_t;
uint32_t code_of(Keyed keyed) { return keyed >> 32; }

/// Puts two zero bits after each of ten.
uint32_t spread(uint32_t x) {
  x = (x | x << 16) & 0x030000ff;
  x = (x | x << 8) & 0x0300f00f;
  x = (x | x << 4) & 0x030c30c3;
  return (x | x << 2) & 0x09249249;
}

/// A stable counting sort on ten bits of the code. Returns where each digit's run ends.
std::array<uint32_t, 1 << axis_bits> sort_by_digit(std::span<const Keyed> from, Keyed* to,
                                                   int digit) {
  const auto digit_of = [&](Keyed keyed) {
    return code_of(keyed) >> (digit * axis_bits) & ((1 << axis_bits) - 1);
  };
  std::array<uint32_t, 1 << axis_bits> cursors{};
  for (const Keyed keyed : from) ++cursors[digit_of(keyed)];
  uint32_t total = 0;
  for (uint32_t& cursor : cursors) total += std::exchange(cursor, total);
  for (const Keyed keyed : from) to[cursors[digit_of(keyed)]++] = keyed;
  return cursors;
}

void sort_by_code(std::vector<Keyed>& keyed, const Context& context) {
  if (keyed.size() < 4096) return std::sort(keyed.begin(), keyed.end());
  // The top digit first, so that the other two are sorted in cache and in parallel.
  std::vector<Keyed> sorted(keyed.size());
  const auto ends = sort_by_digit(keyed, sorted.data(), 2);
  context.parallel_each(ends.size(), 16, [&](size_t run) {
    const uint32_t begin = run > 0 ? ends[run - 1] : 0;
    const std::span<Keyed> items(sorted.data() + begin, ends[run] - begin);
    if (items.size() < 128) return std::sort(items.begin(), items.end());
    sort_by_digit(items, &keyed[begin], 0);
    sort_by_digit({&keyed[begin], items.size()}, items.data(), 1);
  });
  keyed = std::move(sorted);
}

class Partition {
 public:
  Partition(std::span<uint32_t> points, std::span<const Vec3> positions, const Context& context)
      : points_(points), positions_(positions), context_(context) {}

  /// Orders and cuts points [begin, end).
  void add(uint32_t begin, uint32_t end) {
    const std::span<uint32_t> points = points_.subspan(begin, end - begin);
    Box box;
    for (const uint32_t point : points) box.add(positions_[point]);
    const double side = std::max({box.size().x, box.size().y, box.size().z});
    const double scale = ((1 << axis_bits) - 0.5) / side;
    if (!std::isnormal(scale)) {
      // The points coincide, or span more than a double can hold: any cuts will do.
      while (begin < end) ends.push_back(begin = std::min(end, begin + max_leaf_size));
      return;
    }
    std::vector<Keyed> keyed(points.size());
    context_.parallel_each(points.size(), grain, [&](size_t i) {
      const glm::uvec3 cell((positions_[points[i]] - box.min) * scale);
      keyed[i] =
          Keyed{spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)} << 32 | points[i];
    });
    sort_by_code(keyed, context_);
    for (size_t i = 0; i < points.size(); ++i) points[i] = static_cast<uint32_t>(keyed[i]);
    cut(keyed, begin);
  }

  std::vector<uint32_t> ends;

 private:
  /// Cuts where the highest differing bit flips, which halves a cell of the octree.
  void cut(std::span<const Keyed> run, uint32_t begin) {
    const uint32_t end = begin + run.size();
    if (run.size() <= max_leaf_size) return finish_leaf(begin, end);
    const uint32_t bit = std::bit_floor(code_of(run.front()) ^ code_of(run.back()));
    if (bit == 0) return add(begin, end);
    const auto in_lower_half = [&](Keyed keyed) { return (code_of(keyed) & bit) == 0; };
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

}  // namespace moulage
