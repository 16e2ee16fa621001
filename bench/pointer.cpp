// bench_pointer SUBDIVISIONS RADIUS: a clay stroke across a unit sphere, with a dab for each event.
// Times the bare dabs, then the editor's pointer events: the ray cast, the dab and the upload.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/render/gl.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"
#include "moulage/sculpt/sculptor.h"
#include "moulage/tools/editor.h"

namespace {

using namespace moulage;

constexpr int event_count = 200;
constexpr double strength = 0.1;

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

/// Milliseconds for each point, with the wait for the GPU.
double time_each(std::span<const Vec3> points, FunctionRef<void(const Vec3&)> work) {
  glFinish();
  const auto start = std::chrono::steady_clock::now();
  for (const Vec3& point : points) work(point);
  glFinish();
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  return spent.count() / static_cast<double>(points.size());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) fail("usage: bench_pointer SUBDIVISIONS RADIUS");
  const Context context({.threads = 2});
  const double radius = std::stod(argv[2]);
  tools::Editor editor(context);
  editor.apply("Add",
               tools::step_of("add.sphere").set("name", "ball").set_json("subdivisions", argv[1]));
  const ObjectId id = editor.scene().find("ball");
  editor.select(id);
  editor.set_mode(tools::Mode::Sculpt);
  tools::Navigator& view = editor.view;
  view.size = {1920, 1080};
  view.orthographic = true;
  view.look_from(0, 0);
  editor.frame_selection();
  editor.brushes.sculpt = {
      {"brush", "clay"},
      {"strength", strength},
      {"pixel_radius", radius / view.camera().pixel_size({0, 0, 1}, view.size)}};
  const auto over = [&](const Vec3& point) { return tools::Pointer{view.pixel_of(point).value()}; };

  const render::HeadlessContext headless(context);
  Renderer renderer;
  const std::vector<Vec3> points = spiral(radius);
  double dab = infinity, event = infinity, cursor = infinity;
  size_t bytes = 0;
  for (int run = 0; run < 5; ++run) {
    LiveSurface& live = editor.document().surface(id);
    const Surface start = live.surface();
    sculpt::Sculptor sculptor(live, {}, {.brush = sculpt::Brush::Clay});
    dab = std::min(dab, time_each(points, [&](const Vec3& center) {
                     sculptor.dab({center, radius, strength}, context);
                   }));
    live.restore(start, context);
    renderer.show(editor.scene(), {{id, &live}}, {.shader = "matcap"}, context);

    bytes = 0;
    editor.press(over(points[0]));
    event = std::min(event, time_each(points, [&](const Vec3& point) {
                       editor.move(over(point));
                       bytes += renderer.update(id, editor.document().surface(id), context);
                     }));
    editor.release();
    // The ring under the pointer is made once a frame, however many events there were.
    cursor = std::min(cursor, time_each(points, [&](const Vec3& point) {
                        editor.move(over(point));
                        (void)editor.overlay();
                      }));
    editor.undo();
  }
  std::puts(text(R"({{"triangles": {}, "dab_ms": {:.4f}, "event_ms": {:.4f}, "cursor_ms": {:.4f}, )"
                 R"("bytes_an_event": {}, "device": "{}"}})",
                 editor.document().count_triangles(), dab, event, cursor, bytes / event_count,
                 reinterpret_cast<const char*>(glGetString(GL_RENDERER)))
                .c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
