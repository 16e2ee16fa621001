// bench_pointer SUBDIVISIONS RADIUS [DETAIL]: a clay stroke across a unit sphere, one dab an event.
// Times the bare dabs, then whole pointer events: the ray cast, the dab and the upload.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/mesh/primitives.h"
#include "moulage/render/gl.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"
#include "moulage/sculpt/strokes.h"

namespace {

using namespace moulage;
using namespace moulage::sculpt;

constexpr int event_count = 200;
constexpr double strength = 0.1;
const Vec2 window(1920, 1080);
/// A parallel view in which the sphere is 1000 pixels across.
const Camera camera{
    .position = {0, 0, 4}, .fov = std::atan(1.08 / 4) * 360 / pi, .orthographic = true};

/// A quarter radius apart, on a spiral over the front.
std::vector<Vec3> spiral(double radius) {
  std::vector<Vec3> points;
  double angle = 0;
  for (int i = 0; i < event_count; ++i) {
    const double reach = 0.6 - 0.3 * i / event_count;
    points.emplace_back(reach * std::cos(angle), reach * std::sin(angle),
                        std::sqrt(1 - reach * reach));
    angle += radius / 4 / reach;
  }
  return points;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) fail("usage: bench_pointer SUBDIVISIONS RADIUS [DETAIL]");
  const Context context({.threads = 2});
  const double radius = std::stod(argv[2]), detail = argc > 3 ? std::stod(argv[3]) : 0;
  Scene scene;
  const ObjectId id = scene.add({.geometry = make_icosphere(1, std::stoi(argv[1]))});
  const Surface& start = scene[id].geometry.surface(context);
  LiveSurface live(start, context);
  const render::HeadlessContext headless(context);
  Renderer renderer;
  renderer.show(scene, {{id, &live}}, {.shader = "matcap"}, context);

  // The best of five strokes, in milliseconds for each dab that `stroke` says it made.
  const auto time = [&](const auto& stroke) {
    double best = infinity;
    for (int run = 0; run < 5; ++run) {
      Sculptor sculptor(live, {}, {.brush = Brush::Clay});
      const auto begin = std::chrono::steady_clock::now();
      const double dabs = stroke(sculptor);
      glFinish();
      const std::chrono::duration<double, std::milli> spent =
          std::chrono::steady_clock::now() - begin;
      best = std::min(best, spent.count() / dabs);
      live.restore(start, context);
      renderer.update(id, live, context);
      glFinish();
    }
    return best;
  };
  const std::vector<Vec3> points = spiral(radius);
  const double dab = time([&](Sculptor& sculptor) {
    for (const Vec3& center : points) sculptor.dab({center, radius, strength, detail}, context);
    return points.size();
  });
  size_t bytes = 0, dabs = 0;
  const double event = time([&](Sculptor& sculptor) {
    ScreenStroke stroke(sculptor, {.radius = {radius}, .strength = strength, .detail = {detail}},
                        camera, window);
    bytes = 0;
    for (const Vec3& point : points) {
      stroke.move_to({Vec3(window / 2.0 + 500.0 * Vec2(point), 0)}, context);
      bytes += renderer.update(id, live, context);
    }
    dabs = stroke.dab_count();
    return points.size();
  });
  std::puts(text(R"({{"triangles": {}, "dab_ms": {:.4f}, "event_ms": {:.4f}, )"
                 R"("dabs_an_event": {:.2f}, "bytes_an_event": {}, "device": "{}"}})",
                 start.topology().triangle_count, dab, event, 1.0 * dabs / event_count,
                 bytes / event_count, reinterpret_cast<const char*>(glGetString(GL_RENDERER)))
                .c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
