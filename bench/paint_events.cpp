// Times what must not grow: a pen's event on a larger texture or among more layers, through to the
// GPU's texture, and a click among more canvases. Each figure is in microseconds.

#include <chrono>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/core/heap.h"
#include "moulage/core/random.h"
#include "moulage/image/composite.h"
#include "moulage/ops/live.h"
#include "moulage/ops/picking.h"
#include "moulage/ops/session.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"

namespace {

using namespace moulage;

double microseconds_each(int count, FunctionRef<void()> work) {
  double least = infinity;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    least = std::min(least, took.count() / count);
  }
  return least;
}

/// The airbrush circles on the middle layer, four dabs to an event. Every layer has paint of its
/// own under the whole stroke. With `blends`, every third layer has a mode other than normal.
double event(double radius, int side, int layers, bool blends, const Context& context) {
  ops::Session session({}, 0);
  const auto apply = [&](const std::string& step) { session.apply(step, context); };
  apply(text(R"({{"op": "add.canvas", "name": "c", "resolution": {}}})", side));
  for (int i = 0; i < layers; ++i) {
    const std::string_view mode = blend_mode_names[blends && i % 3 == 2 ? 1 + i / 3 % 4 : 0];
    if (i > 0) apply(text(R"({{"op": "layer.add", "object": "c", "mode": "{}"}})", mode));
    apply(text(R"({{"op": "paint.stroke", "object": "c", "color": "#20{0:02x}8060", "radius": 750,
                   "hardness": 0.5, "uv": [[{1}, {1}]]}})",
               15 * i, 700.0 / side));
  }
  Renderer renderer;
  renderer.show(session.scene(), {}, {.shader = "texture"}, context);
  const std::string stroke =
      text(R"({{"op": "paint.stroke", "object": "c", "brush": "airbrush", "layer": "Layer {}",
                "radius": {}, "uv": [[0, 0]]}})",
           (layers + 1) / 2, radius);
  const int events = radius > 100 ? 40 : 600;
  return microseconds_each(events, [&] {
    ops::Scope scope{.has_other_objects = true};
    const auto live =
        ops::begin_paint_stroke(session.begin(ops::Call::parse(stroke, scope), context));
    for (int i = 0; i < events; ++i) {
      const double angle = i * radius / 400;
      live->move_to(
          {Vec3(700 + 400 * std::cos(angle), 700 + 400 * std::sin(angle), 0) / (1.0 * side)});
      renderer.update(0, session.scene()[0].painting, context);
    }
    session.commit();
  });
}

/// Every ray hits one of the canvases, which stand in a block ten deep, turned at random.
double click(int canvases, const Context& context) {
  Scene scene;
  Random random(1);
  std::vector<Vec3> centers;
  for (int i = 0; i < canvases; ++i) {
    const Canvas canvas{.bend = 0.3};
    const glm::ivec3 place(i % 10, i / 10 % 10, -i / 100);
    const Pose pose{centers.emplace_back(Vec3(place) * 1.5), {random.uniform(-40, 40), 0, 0}};
    scene.add({.parent_from_object = pose.matrix(), .geometry = canvas.mesh(), .canvas = canvas});
  }
  std::vector<Ray> rays;
  for (int i = 0; i < 20'000; ++i) {
    const Vec3 eye(7, 7, 25), off(random.uniform(-0.2, 0.2), random.uniform(-0.4, 0.4), 0);
    rays.push_back({eye, normalized(centers[random.below(canvases)] + off - eye)});
  }
  ops::Workbench workbench(0);
  return microseconds_each(int(rays.size()), [&] {
    for (const Ray& ray : rays) {
      if (!ops::pick(scene, ray, workbench, context)) fail("a ray missed");
    }
  });
}

}  // namespace

int main() {
  tune_heap();
  const Context context({.threads = 2});
  const render::HeadlessContext graphics(context);
  std::printf(R"({"click": [%.2f, %.2f], "events": [)", click(1, context), click(1000, context));
  for (const double radius : {4, 32, 256}) {
    std::printf(R"({"radius": %g, "plain": %.1f, )", radius,
                event(radius, 2048, 1, false, context));
    std::printf(R"("large": %.1f, )", event(radius, 8192, 1, false, context));
    std::printf(R"("layers": %.1f, )", event(radius, 2048, 16, false, context));
    std::printf(R"("blends": %.1f}%s)", event(radius, 2048, 16, true, context),
                radius < 256 ? ", " : "]}\n");
  }
}
