#include "moulage/image/padding.h"

#include "moulage/core/random.h"

#include "tests/support/support.h"

namespace moulage {
namespace {

const Context serial({.threads = 1});

/// Each pixel holds its own place.
Bitmap numbered(int width, int height) {
  std::vector<uint8_t> rgba;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) rgba.insert(rgba.end(), {uint8_t(x), uint8_t(y), 0, 255});
  }
  return {width, height, std::move(rgba)};
}

TEST(Padding, TakesTheNearestCoveredPixelWithinItsReach) {
  constexpr int width = 75, height = 41;
  Random random(7);
  for (const auto& [one_in, reach] : {std::pair{2u, 99}, {30u, 99}, {900u, 99}, {200u, 5}}) {
    std::vector<uint8_t> covered(size_t{width} * height);
    for (uint8_t& entry : covered) entry = random.below(one_in) == 0;
    Bitmap image = numbered(width, height);
    pad_islands(image, covered, serial, reach);
    for (int at = 0; at < width * height; ++at) {
      const int x = at % width, y = at / width;
      const auto squared = [&](int to_x, int to_y) {
        return (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y);
      };
      int nearest = 1 << 20;
      for (int i = 0; i < width * height; ++i) {
        if (covered[i]) nearest = std::min(nearest, squared(i % width, i / width));
      }
      const uint8_t* pixel = image.pixel(x, y);
      const bool is_reached = nearest <= reach * reach;
      ASSERT_EQ(squared(pixel[0], pixel[1]), is_reached ? nearest : 0) << x << ", " << y;
      ASSERT_EQ(covered[pixel[1] * width + pixel[0]], is_reached);
    }
  }
}

TEST(Padding, LeavesAnImageWithNoIslandsAlone) {
  Bitmap image = numbered(9, 5);
  pad_islands(image, std::vector<uint8_t>(45), serial);
  EXPECT_TRUE(image == numbered(9, 5));
  EXPECT_ERROR("does not fit", pad_islands(image, std::vector<uint8_t>(44), serial));
}

}  // namespace
}  // namespace moulage
