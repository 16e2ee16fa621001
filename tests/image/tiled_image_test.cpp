#include "moulage/image/tiled_image.h"

#include "moulage/core/random.h"
#include "moulage/image/flatten.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

const Context serial({.threads = 1});

void set_texel(TiledImage& image, int x, int y, const Vec4& premultiplied) {
  const uint32_t index = y / Tile::side * image.tile_columns() + x / Tile::side;
  image.edit_tiles({&index, 1}, serial, [&](size_t, Tile& tile) {
    for (int c = 0; c < 4; ++c) {
      tile.planes[c][y % Tile::side * Tile::side + x % Tile::side] =
          std::lround(premultiplied[c] * Tile::full);
    }
  });
}

glm::ivec4 pixel(const Bitmap& bitmap, int x, int y) {
  const uint8_t* at = bitmap.pixel(x, y);
  return {at[0], at[1], at[2], at[3]};
}

TEST(TiledImage, HoldsOnlyTheTilesThatWereWritten) {
  TiledImage image(16384, 16384);
  EXPECT_TRUE(image.blank());
  set_texel(image, 9000, 70, Vec4(1));
  size_t held = 0;
  for (size_t i = 0; i < image.tile_count(); ++i) held += image.tile(i) != nullptr;
  EXPECT_EQ(held, 1);
  EXPECT_EQ(image.texel(9000, 70), Vec4(1));
  EXPECT_EQ(image.texel(9001, 70), Vec4(0));
}

TEST(TiledImage, CopiesShareWhatNeitherChanged) {
  TiledImage image(130, 60);
  image.fill({1, 0, 0, 1});
  const TiledImage before = image;
  set_texel(image, 129, 59, Vec4(0));
  EXPECT_EQ(before.texel(129, 59), Vec4(1, 0, 0, 1));
  EXPECT_EQ(image.texel(1, 59), Vec4(1, 0, 0, 1)) << "a filled image's tiles start as one";
  EXPECT_EQ(image.tile(0), before.tile(0));
  EXPECT_FALSE(image == before);
  set_texel(image, 129, 59, {1, 0, 0, 1});
  EXPECT_TRUE(image == before);
}

TEST(TiledImage, RefusesSizesOutOfRange) {
  EXPECT_ERROR("0 × 4 pixels", TiledImage(0, 4));
  EXPECT_ERROR("1 to 16384", TiledImage(4, 16385));
}

TEST(Flatten, FollowsPorterAndDuffsOverOnEveryTarget) {
  Random random(3);
  TiledImage paint(70, 3);
  std::vector<uint8_t> bytes(size_t{4} * 70 * 3);
  for (uint8_t& byte : bytes) byte = 1 + random.below(255);
  const Bitmap ground{70, 3, bytes};
  for (int i = 0; i < 210; ++i) {
    Vec4 color(1);
    for (int c = 0; c < 3; ++c) color[c] = random.uniform();
    set_texel(paint, i % 70, i / 70, color * random.uniform());
  }

  const Bitmap flat = flatten(paint, ground, serial);
  for (int i = 0; i < 210; ++i) {
    const Vec4 top = paint.texel(i % 70, i / 70);
    const Vec4 below = Vec4(pixel(ground, i % 70, i / 70)) / 255.0;
    const Vec4 sum = top + Vec4(Vec3(below), 1) * below.a * (1 - top.a);
    const Vec4 expected = Vec4(Vec3(sum) / sum.a, sum.a) * 255.0;
    for (int c = 0; c < 4; ++c) EXPECT_NEAR(pixel(flat, i % 70, i / 70)[c], expected[c], 0.501);
  }
  test::on_every_target(
      [&](const Context& context) { EXPECT_TRUE(flatten(paint, ground, context) == flat); });
}

TEST(Flatten, HidesNoDarkColourBesideVisibleTexels) {
  TiledImage paint(101, 67);
  set_texel(paint, 31, 31, Vec4(1));
  set_texel(paint, 32, 32, Vec4(0.01));
  const Bitmap white = flatten(paint, plain_bitmap(101, 67, {0, 0, 0, 0}), serial);
  for (int i = 0; i < 101 * 67; ++i) {
    ASSERT_EQ(glm::ivec3(pixel(white, i % 101, i / 101)), glm::ivec3(255)) << i;
  }
  EXPECT_EQ(pixel(white, 30, 31).a, 0);

  // Each colour keeps its own surroundings.
  set_texel(paint, 35, 31, {0, 0, 0, 1});
  const Bitmap both = flatten(paint, plain_bitmap(101, 67, {0, 0, 0, 0}), serial);
  EXPECT_EQ(pixel(both, 33, 32), glm::ivec4(255, 255, 255, 0));
  EXPECT_EQ(pixel(both, 34, 32), glm::ivec4(0));
}

}  // namespace
}  // namespace moulage
