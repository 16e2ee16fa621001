// Times soft round dabs of one radius, from a stroke's points to the finished 16-bit tiles. A dab
// counts for π·r² pixels.

#include <chrono>
#include <cstdio>

#include "moulage/core/heap.h"
#include "moulage/mesh/primitives.h"
#include "moulage/paint/texture_medium.h"
#include "moulage/paint/tracing.h"

namespace {

using namespace moulage;
using namespace moulage::paint;

constexpr int dabs_a_stroke = 400;

/// The best of three runs of `strokes` strokes, each on an image that is blank at first.
double megapixels_a_second(double radius, int side,
                           FunctionRef<TiledImage(const TiledImage&, double, double&)> stroke) {
  const int strokes = std::max(1, static_cast<int>(400 / radius));
  double least = infinity;
  for (int run = 0; run < 3; ++run) {
    TiledImage image(side, side);
    double angle = 0;
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < strokes; ++i) image = stroke(image, 1.0 * i / strokes, angle);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    least = std::min(least, took.count());
  }
  return strokes * dabs_a_stroke * pi * radius * radius / least / 1e6;
}

/// Dabs a quarter of a radius apart on a spiral that stays inside a 2048² image. The tiles are
/// finished after every `batch` of them, as they are after a pointer's event.
double on_canvas(double radius, int batch, const Context& context) {
  Brush brush = brush_named("airbrush");
  brush.radius = radius;
  return megapixels_a_second(
      radius, 2048, [&](const TiledImage& image, double done, double& angle) {
        const double orbit = 750 - 500 * done;
        PaintStroke stroke(image, brush, context);
        const FlatDab dab(brush);
        for (int k = 1; k <= dabs_a_stroke; ++k) {
          angle += radius / 4 / orbit;
          const Patch patch = dab.at(1024.0 + orbit * Vec2(std::cos(angle), std::sin(angle)));
          stroke.add(dab.dab(), {&patch, 1});
          if (k % batch == 0) (void)stroke.image();
        }
        return stroke.image();
      });
}

/// Paths around a globe of 100,000 triangles with a 4096² texture, across its seam. The radius is
/// that of a circle of as many texels as a dab covers at the equator. Laying the path on the
/// surface is included.
double on_mesh(double radius, const Context& context) {
  constexpr int side = 4096;
  const Mesh globe = make_uv_sphere(1, 225);
  const LiveSurface surface(Surface(globe, context), context);
  Atlas atlas(globe, Mat4(1), {side, side}, context);
  Brush brush = brush_named("airbrush");
  brush.radius = radius * std::sqrt(2.0) * pi / side;
  return megapixels_a_second(
      radius, side, [&](const TiledImage& image, double done, double& angle) {
        const double height = 0.4 * done - 0.2, orbit = std::sqrt(1 - height * height);
        std::vector<StrokePoint> path;
        for (int k = 0; k <= dabs_a_stroke; k += 4) {
          if (k > 0) angle += brush.radius / orbit;
          path.push_back({{orbit * std::cos(angle), height, orbit * std::sin(angle)}});
        }
        PaintStroke stroke(image, brush, context);
        TextureMedium medium(atlas, stroke);
        trace_path({surface, {}, medium}, brush, path, context);
        return stroke.image();
      });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return std::puts("usage: bench_paint RADIUS"), 2;
  tune_heap();
  const double radius = std::strtod(argv[1], nullptr);
  const Context one({.threads = 1}), two({.threads = 2});
  std::printf(R"({"strokes": %.0f, )", on_canvas(radius, dabs_a_stroke, two));
  std::printf(R"("one_thread": %.0f, )", on_canvas(radius, dabs_a_stroke, one));
  std::printf(R"("single_dabs": %.0f, )", on_canvas(radius, 1, two));
  std::printf("\"mesh\": %.0f}\n", on_mesh(radius, two));
}
