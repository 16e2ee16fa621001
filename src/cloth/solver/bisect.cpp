#include "moulage/cloth/solver/bisect.h"

#include <algorithm>

namespace moulage::cloth {
namespace {

struct Entry {
  Vec3f point;
  uint32_t index;
};

void cut(std::span<Entry> entries, FunctionRef<size_t(size_t)> first_share, Bisection& result) {
  const size_t first = first_share(entries.size());
  if (first == 0) {
    for (const Entry& entry : entries) result.order.push_back(entry.index);
    std::sort(result.order.end() - std::ssize(entries), result.order.end());
    result.ends.push_back(result.order.size());
    return;
  }
  Vec3f low = entries[0].point, high = low;
  for (const Entry& entry : entries) {
    low = min(low, entry.point);
    high = max(high, entry.point);
  }
  const Vec3f size = high - low;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  // Ties go by index, so that every standard library makes the same cut.
  std::ranges::nth_element(entries, entries.begin() + first, [&](const Entry& a, const Entry& b) {
    return a.point[axis] != b.point[axis] ? a.point[axis] < b.point[axis] : a.index < b.index;
  });
  cut(entries.first(first), first_share, result);
  cut(entries.subspan(first), first_share, result);
}

}  // namespace

Bisection bisect(std::span<const Vec3f> points, FunctionRef<size_t(size_t)> first_share) {
  std::vector<Entry> entries(points.size());
  for (uint32_t i = 0; i < points.size(); ++i) entries[i] = {points[i], i};
  Bisection result;
  result.order.reserve(points.size());
  cut(entries, first_share, result);
  return result;
}

}  // namespace moulage::cloth
