// Times soft round dabs on a 2048² image, from their positions to the finished 16-bit tiles.

#include <chrono>
#include <cstdio>

#include "moulage/core/portable_math.h"
#include "moulage/paint/paint_stroke.h"

namespace {

using namespace moulage;

constexpr int side = 2048;

/// Strokes of 400 dabs, a quarter of a radius apart on a spiral that stays inside the image, given
/// `batch` at a time as a pointer's events would be. A dab counts for π·r² pixels.
double megapixels_a_second(double radius, size_t batch, const Context& context) {
  paint::Brush brush = paint::brush_named("airbrush");
  brush.radius = radius;
  const auto strokes = static_cast<int>(1000 / radius);
  TiledImage image(side, side);
  double angle = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < strokes; ++i) {
    const double orbit = 750 - 500.0 * i / strokes;
    paint::PaintStroke stroke(image, brush);
    std::vector<paint::Dab> dabs;
    for (int k = 0; k < 400; ++k) {
      const auto [sin, cos] = portable::sin_cos(angle += radius / 4 / orbit);
      dabs.push_back(paint::flat_dab(brush, side / 2.0 + orbit * Vec2(cos, sin)));
      if (dabs.size() < batch) continue;
      stroke.add(dabs, context);
      dabs.clear();
    }
    image = stroke.image();
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  return strokes * 400 * pi * radius * radius / took.count() / 1e6;
}

}  // namespace

int main() {
  const Context one({.threads = 1}), every;
  const char* separator = "[";
  for (const double radius : {4, 32, 256}) {
    const double single_dabs = megapixels_a_second(radius, 1, every);
    const double one_thread = megapixels_a_second(radius, 400, one);
    std::printf(R"(%s{"radius": %g, "single_dabs": %.0f, "one_thread": %.0f, "strokes": %.0f})",
                separator, radius, single_dabs, one_thread,
                megapixels_a_second(radius, 400, every));
    separator = ", ";
  }
  std::puts("]");
}
