// bench_sculpt MESH BRUSH[,…] RADIUS[,…] [detail=E] [irregular=E] [threads=N]
//
// Strokes of 200 dabs along the spiral that the peers' drivers use. A time includes normals, bounds
// and the copies that undo needs. MESH is a file, or the subdivisions of a unit sphere.
// irregular=E first remeshes it to edges of at most E, and shuffles its vertices and faces.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <sstream>

#include "moulage/core/error.h"
#include "moulage/core/heap.h"
#include "moulage/formats/model_file.h"
#include "moulage/mesh/primitives.h"
#include "moulage/sculpt/detail.h"
#include "moulage/sculpt/sculptor.h"
#include "moulage/spatial/queries.h"
#include "tests/support/meshes.h"

namespace {

using namespace moulage;
using namespace moulage::sculpt;

constexpr int dab_count = 200;

template <class Body>
double milliseconds(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

std::vector<std::string> split(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

/// A quarter radius apart, climbing from latitude −0.6 to 0.6.
std::vector<Vec3> spiral(double radius) {
  const double step = radius / 4, climb = std::min(1.2 / dab_count, step / 2);
  std::vector<Vec3> points;
  double longitude = 0;
  for (int i = 0; i < dab_count; ++i) {
    const double latitude = (i - dab_count / 2.0) * climb, ring = std::cos(latitude);
    points.emplace_back(ring * std::cos(longitude), ring * std::sin(longitude), std::sin(latitude));
    longitude += std::sqrt(step * step - climb * climb) / ring;
  }
  return points;
}

Mesh irregular(const Mesh& mesh, double edge, const Context& context) {
  LiveSurface surface(Surface(mesh, context), context);
  const Vec3 center = mesh.bounds().center();
  apply_detail(surface, {}, {&center, 1}, length(mesh.bounds().size()), edge, context);
  return test::shuffled(surface.surface().to_mesh(context));
}

double mean_points_under(const Surface& surface, std::span<const Vec3> centers, double radius) {
  double count = 0, dabs = 0;
  for (size_t i = 0; i < centers.size(); i += 25, ++dabs) {
    for (uint32_t leaf = 0; leaf < surface.leaf_count(); ++leaf) {
      for (uint32_t k = 0; k < surface.leaf(leaf).size(); ++k) {
        count += distance(surface.position(Slot::at(leaf, k)), centers[i]) < radius;
      }
    }
  }
  return count / dabs;
}

std::string time_stroke(LiveSurface& surface, const std::string& name, double radius, double detail,
                        const Context& context) {
  const auto brush = static_cast<Brush>(std::ranges::find(brush_names, name) - brush_names.begin());
  std::vector<Vec3> centers = spiral(radius);
  for (Vec3& center : centers) center = nearest_point(surface, {}, center).value().position;
  if (brush == Brush::Grab) centers.resize(1);
  const double under = mean_points_under(surface.surface(), centers, radius);

  double stroke = infinity, undo = infinity;
  size_t triangles = 0;
  for (int run = 0; run < 3; ++run) {
    std::optional<Surface> before;
    stroke =
        std::min(stroke, milliseconds([&] {
                   before = surface.surface();
                   Sculptor sculptor(surface, {}, {.brush = brush});
                   for (const Vec3& center : centers) {
                     sculptor.dab({center, radius, 0.1, detail, center * (radius / 100)}, context);
                   }
                   for (int i = 0; brush == Brush::Grab && i < dab_count; ++i) {
                     sculptor.drag({0, radius / 2 * (i + 1) / dab_count, 0}, context);
                   }
                 }));
    triangles = surface.surface().topology().triangle_count;
    undo = std::min(undo, milliseconds([&] { surface.restore(*before, context); }));
  }
  return text(R"({{"brush": "{}", "radius": {}, "under_brush": {:.0f}, "ms_per_dab": {:.5f}, )"
              R"("undo_ms": {:.3f}, "triangles_after": {}}})",
              name, radius, under, stroke / dab_count, undo, triangles);
}

}  // namespace

int main(int argc, char** argv) try {
  moulage::tune_heap();
  if (argc < 4) return 2;
  std::map<std::string, double> options{{"threads", 2}};
  for (const std::string option : std::span(argv + 4, argv + argc)) {
    options[option.substr(0, option.find('='))] = std::stod(option.substr(option.find('=') + 1));
  }
  const Context context({.threads = static_cast<int>(options["threads"])});
  const double base = peak_memory();

  const std::string source = argv[1];
  Mesh mesh = source.find('.') == std::string::npos
                  ? make_icosphere(1, std::stoi(source))
                  : read_model(source, context)[0].geometry.mesh(context);
  if (options["irregular"] > 0) mesh = irregular(mesh, options["irregular"], context);

  // The flat mesh stays in memory throughout, as it would in a scene's history.
  std::optional<LiveSurface> surface;
  const double enter = milliseconds([&] { surface.emplace(Surface(mesh, context), context); });
  std::string runs;
  for (const std::string& brush : split(argv[2])) {
    for (const std::string& radius : split(argv[3])) {
      runs += runs.empty() ? "" : ", ";
      runs += time_stroke(*surface, brush, std::stod(radius), options["detail"], context);
    }
  }
  std::puts(
      text(
          R"({{"triangles": {}, "enter_ms": {:.1f}, "peak_bytes_per_vertex": {:.0f}, "runs": [{}]}})",
          mesh.triangle_count(), enter, (peak_memory() - base) / mesh.vertex_count(), runs)
          .c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
