#include "moulage/image/composite.h"

#include "moulage/core/random.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

const Context serial({.threads = 1});
constexpr glm::ivec2 size(100, 20);

void scribble(TiledImage& image, Random& random, int texels) {
  for (int i = 0; i < texels; ++i) {
    const auto [index, at] = image.locate({random.below(size.x), random.below(size.y)});
    Tile& tile = image.edit_tile(index);
    const uint16_t alpha = tile.planes[3][at] = std::min(random.below(90'000), 65535U);
    for (int c = 0; c < 3; ++c) tile.planes[c][at] = random.below(alpha + 1);
  }
}

std::vector<Ply> random_stack(Random& random, int count) {
  std::vector<Ply> stack;
  for (int i = 0; i < count; ++i) {
    Ply& ply = stack.emplace_back(TiledImage(size), TiledImage(size), random.uniform(0.5, 1),
                                  BlendMode(i < 5 ? i : random.below(2) * random.below(5)));
    scribble(ply.paint, random, 2000);
    if (i % 2 == 1) scribble(ply.mask, random, 1000);
  }
  return stack;
}

/// The W3C's formula, on premultiplied colours.
Vec4 laid_over(const Vec4& back, const Vec4& source, BlendMode mode) {
  Vec4 result = source + back * (1 - source.a);
  for (int c = 0; c < 3 && back.a > 0 && source.a > 0; ++c) {
    const double b = back[c] / back.a, s = source[c] / source.a;
    const double mixes[] = {s, s * b, s + b - s * b,
                            b <= 0.5 ? 2 * s * b : 1 - 2 * (1 - s) * (1 - b), std::min(1.0, s + b)};
    result[c] += source.a * back.a * (mixes[int(mode)] - s);
  }
  return result;
}

double largest_difference(const TiledImage& a, const TiledImage& b) {
  double largest = 0;
  for (int i = 0; i < size.x * size.y; ++i) {
    const int x = i % size.x, y = i / size.x;
    largest = std::max(largest, distance(a.texel(x, y), b.texel(x, y)));
  }
  return largest;
}

TEST(Composite, LooksOverAnyPaperAsTheModesSay) {
  Random random(3);
  const std::vector<Ply> stack = random_stack(random, 6);
  for (const double alpha : {0.0, 0.4, 1.0}) {
    const Paper paper{.factor = {0.9, 0.5, 0.2, alpha}, .reading = Paper::Reading::Plain};
    const Vec4 ground = Vec4(0.9, 0.5, 0.2, 1) * alpha;
    const TiledImage image = composite(stack, paper, serial);
    for (int i = 0; i < size.x * size.y; ++i) {
      const int x = i % size.x, y = i / size.x;
      Vec4 expected = ground;
      for (const Ply& ply : stack) {
        const double share = ply.opacity * (1 - ply.mask.texel(x, y).a);
        expected = laid_over(expected, ply.paint.texel(x, y) * share, ply.mode);
      }
      ASSERT_LT(distance(laid_over(ground, image.texel(x, y), BlendMode::Normal), expected), 1e-4);
    }
    EXPECT_EQ(composite_at(stack, paper, {70, 3}), image.texel(70, 3));
    test::on_every_target(
        [&](const Context& context) { EXPECT_TRUE(composite(stack, paper, context) == image); });
  }
}

TEST(Compositor, FollowsEveryKindOfChange) {
  Random random(4);
  std::vector<Ply> stack = random_stack(random, 9);
  Paper paper{.factor = {0.3, 0.8, 0.6, 1}};
  Compositor compositor;
  TiledImage shown(size);
  size_t active = 4;
  for (int step = 0; step < 200; ++step) {
    if (random.below(6) == 0) active = random.below(stack.size());
    switch (random.below(16)) {
      case 0: stack[active].opacity = random.uniform(); break;
      case 1: stack[active].mode = BlendMode(random.below(5)); break;
      case 2: std::swap(stack[active], stack[0]); break;
      case 3: stack[active].paint.fill({0, 0, 0, 0}); break;
      case 4: paper.factor.r = random.uniform(); break;
      case 5: scribble(stack[active].mask, random, 20); break;
      default: scribble(stack[active].paint, random, 20);
    }
    const TiledImage& image = compositor.update(stack, paper, serial);
    for (const uint32_t index : compositor.changed()) {
      shown.edit_tile(index) = image.tile(index) ? *image.tile(index) : Tile::clear();
    }
    ASSERT_LT(largest_difference(shown, composite(stack, paper, serial)), 3e-4) << step;
  }
}

TEST(Compositor, FoldsTheModesAboveABrushOverAnyPaper) {
  Random random(5);
  for (const double alpha : {0.0, 0.5, 1.0}) {
    const Paper paper{.factor = {0.3, 0.8, 0.6, alpha}, .opaque = alpha == 1};
    std::vector<Ply> stack = random_stack(random, 12);
    using enum BlendMode;
    const BlendMode modes[] = {Normal,  Normal, Multiply, Screen, Normal, Multiply,
                               Overlay, Screen, Normal,   Add,    Normal, Multiply};
    for (size_t i = 0; i < stack.size(); ++i) stack[i].mode = modes[i];
    Compositor compositor;
    compositor.update(stack, paper, serial);
    scribble(stack[1].paint, random, 2000);
    const TiledImage image = compositor.update(stack, paper, serial);
    EXPECT_LT(largest_difference(image, composite(stack, paper, serial)), 1e-4) << alpha;
  }
}

}  // namespace
}  // namespace moulage
