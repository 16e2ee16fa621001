// bench_fabric hang|sphere|pile SIDE[xCOLUMNS] THREADS SELF_COLLISION [FRAMES [unchecked]]
// The time includes setting up. Every frame is checked, outside the clock. With COLUMNS it is a
// strip of the sheet.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <string>

#include "moulage/core/heap.h"
#include "tests/cloth/fabric_scenes.h"

int main(int argc, char** argv) {
  using namespace moulage;
  if (argc < 5) return 2;
  const std::string scene = argv[1];
  const int side = std::stoi(argv[2]), frames = argc > 5 ? std::stoi(argv[5]) : 120;
  const char* cross = std::strchr(argv[2], 'x');
  const int columns = cross ? std::stoi(cross + 1) : 0;
  // The count of crossings takes memory of its own, so a run that measures memory leaves it out.
  const bool checks_crossings = argc < 7;
  const Context context({.threads = std::stoi(argv[3])});
  const cloth::FabricSetup setup =
      cloth::benchmark_scene(scene, side, std::stoi(argv[4]) != 0, columns);
  const Mesh& mesh = setup.pieces[0].mesh;
  const double bytes_before = peak_memory();

  double ms = 0;
  const auto timed = [&](const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    ms +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  };
  std::optional<cloth::FabricCloth> sheet;
  timed([&] { sheet.emplace(setup, context); });
  const double setup_ms = ms;
  cloth::Stretch worst;
  size_t inside = 0, crossings = 0, substeps = 0;
  double top = 0, bottom = infinity, rest_seconds = 0;
  for (int frame = 0; frame < frames; ++frame) {
    timed([&] { sheet->step(context); });
    const std::vector<Vec3> at = sheet->positions();
    const cloth::Stretch stretch =
        cloth::grid_stretch(mesh.positions, at, columns > 0 ? columns : side);
    worst = {std::max(worst.mean, stretch.mean), std::max(worst.p99, stretch.p99)};
    substeps += sheet->substeps();
    if (!sheet->at_rest()) rest_seconds = sheet->seconds();
    top = -infinity;
    for (const Vec3& point : at) {
      top = std::max(top, point.y);
      bottom = std::min(bottom, point.y);
      inside += scene == "pile" ? point.y < 0
                                : scene == "sphere" && distance(point, {0.5, 0.2, 0.5}) < 0.2;
    }
    if (setup.self_collision && checks_crossings)
      crossings += cloth::count_crossings(at, mesh.corners);
  }
  std::printf(
      R"({"ms": %.3f, "setup_ms": %.1f, "substeps": %.1f, "mean_pct": %.2f, "p99_pct": %.2f, )"
      R"("inside": %zu, "crossings": %zu, "top": %.3f, "bottom": %.3f, "moving_seconds": %.1f, "bytes_a_vertex": %.0f})"
      "\n",
      ms / frames, setup_ms, 1.0 * substeps / frames, 100 * worst.mean, 100 * worst.p99, inside,
      crossings, top, bottom, rest_seconds, (peak_memory() - bytes_before) / mesh.vertex_count());
}
