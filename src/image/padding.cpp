// An exact nearest-pixel transform: down the columns, then along each row by the lower envelope of
// parabolas (Meijster, Roerdink and Hesselink, "A general algorithm for computing distance
// transforms in linear time", 2000). Only the gaps between a row's covered pixels need an envelope.
#include "moulage/image/padding.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "moulage/core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/image/padding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For columns `begin` to `end`, the signed rows from each pixel to its column's nearest covered
/// one. It is at least max_image_side where there is none.
void find_rises(const uint8_t* covered, size_t width, size_t height, size_t begin, size_t end,
                int16_t* rises) {
  const hn::ScalableTag<int16_t> tag;
  const hn::Rebind<uint8_t, decltype(tag)> bytes;
  const auto one = Set(tag, 1), none = Set(tag, max_image_side);
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = begin; x < end; x += Lanes(tag)) {
      const size_t at = y * width + x, count = end - x;
      const auto above = y > 0 ? LoadN(tag, rises + at - width, count) : Neg(none);
      const auto is_open = Eq(PromoteTo(tag, LoadN(bytes, covered + at, count)), Zero(tag));
      StoreN(IfThenElseZero(is_open, Max(above - one, Neg(none))), tag, rises + at, count);
    }
  }
  for (size_t y = height - 1; y-- > 0;) {
    for (size_t x = begin; x < end; x += Lanes(tag)) {
      const size_t at = y * width + x, count = end - x;
      const auto own = LoadN(tag, rises + at, count);
      const auto below = LoadN(tag, rises + at + width, count);
      const auto is_nearer = And(Ge(below, Zero(tag)), Lt(below + one, Neg(own)));
      StoreN(IfThenElse(is_nearer, below + one, own), tag, rises + at, count);
    }
  }
}

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage {
namespace {

/// A column's nearest covered pixel, as seen from one row.
struct Source {
  int x;
  int key;    ///< x² + rise²
  int first;  ///< The first pixel of the row to which it is nearest
};

/// Pads the pixels of a row from `first` to `last`, whose ends are covered or at the border.
void pad_gap(uint8_t* row, const int16_t* rises, int first, int last, int width, int reach,
             Source* hull) {
  int count = 0;
  for (int x = first; x <= last; ++x) {
    const int rise = rises[x], key = x * x + rise * rise;
    if (std::abs(rise) >= max_image_side || std::abs(rise) > reach) continue;
    const auto beats = [&](const Source& other) {
      return key - other.key < 2 * other.first * (x - other.x);
    };
    while (count > 0 && beats(hull[count - 1])) --count;
    const int from =
        count == 0 ? first : (key - hull[count - 1].key) / (2 * (x - hull[count - 1].x)) + 1;
    if (from <= last) hull[count++] = {x, key, from};
  }
  for (int end = last; count-- > 0; end = hull[count].first - 1) {
    const int from = hull[count].x, rise = rises[from];
    const uint8_t* source = row + 4 * (ptrdiff_t{rise} * width + from);
    for (int x = hull[count].first; x <= end; ++x) {
      const bool is_near = (x - from) * (x - from) + rise * rise <= reach * reach;
      if (is_near && rises[x] != 0) std::memcpy(row + size_t{4} * x, source, 4);
    }
  }
}

}  // namespace

HWY_EXPORT(find_rises);

void pad_islands(Bitmap& bitmap, std::span<const uint8_t> covered, const Context& context,
                 int reach) {
  const int width = bitmap.width, height = bitmap.height;
  if (covered.size() != static_cast<size_t>(width) * height) {
    fail("a mask of {} pixels does not fit an image of {} × {}", covered.size(), width, height);
  }
  if (std::ranges::find(covered, 0) == covered.end()) return;
  reach = std::clamp(reach, 0, 2 * max_image_side);
  const auto rises = std::make_unique_for_overwrite<int16_t[]>(covered.size());
  context.parallel_for(width, 512, [&](size_t begin, size_t end) {
    HWY_DYNAMIC_DISPATCH(find_rises)(covered.data(), width, height, begin, end, rises.get());
  });
  uint8_t* rgba = bitmap.rgba.edit().data();
  context.parallel_for(height, 32, [&](size_t begin, size_t end) {
    std::vector<Source> hull(width);
    for (size_t y = begin; y < end; ++y) {
      const std::span<const uint8_t> mask = covered.subspan(y * width, width);
      for (auto open = mask.begin(); (open = std::find(open, mask.end(), 0)) != mask.end();) {
        const int first = std::max<int>(0, open - mask.begin() - 1);
        open = std::find_if(open, mask.end(), [](uint8_t entry) { return entry != 0; });
        pad_gap(rgba + 4 * y * width, &rises[y * width], first,
                std::min<int>(width - 1, open - mask.begin()), width, reach, hull.data());
      }
    }
  });
}

}  // namespace moulage
#endif
