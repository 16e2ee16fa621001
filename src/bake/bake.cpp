#include "moulage/bake/bake.h"

#include <algorithm>
#include <map>

#include "moulage/bake/pass.h"
#include "moulage/bake/survey.h"
#include "moulage/core/error.h"

namespace moulage::bake {
namespace {

/// The maps of each size, largest first.
using Sizes = std::map<int, std::vector<Map>, std::greater<>>;

Space space_for(const HighMesh& high, const LowMesh& low) {
  if (high.triangles.corners.empty()) fail("the high mesh has no faces to bake from");
  if (low.triangles.corners.empty()) fail("the low mesh has no faces to bake onto");
  Box bounds;
  for (const uint32_t vertex : low.triangles.corners) bounds.add(low.triangles.positions[vertex]);
  const Space space{bounds.center(), length(bounds.size())};
  if (!std::isnormal(space.unit)) fail("the low mesh has no size");
  return space;
}

Sizes sizes_of(const Settings& settings) {
  Sizes sizes;
  for (const Map map : settings.maps) {
    const bool is_apart = map == Map::Occlusion && settings.occlusion_size;
    sizes[is_apart ? *settings.occlusion_size : settings.size].push_back(map);
  }
  return sizes;
}

/// Roughly, in rays that travel together.
double cost_of(int size, std::span<const Map> maps, const Settings& settings) {
  double rays = 2;
  for (const Map map : maps) {
    if (map == Map::Occlusion || map == Map::Thickness) rays += 2 * settings.samples;
    if (map == Map::Curvature) rays += 12;
  }
  return rays * size * size;
}

double total_cost(const Settings& settings, size_t sets) {
  double total = 0;
  for (const auto& [size, maps] : sizes_of(settings)) total += cost_of(size, maps, settings);
  return total * static_cast<double>(sets);
}

Result bake_layouts(const Projector& projector, std::span<const Layout> layouts,
                    const Settings& settings, const Context& context) {
  const Sizes sizes = sizes_of(settings);
  const double total = total_cost(settings, layouts.size());
  double done = 0;

  Result result;
  double sampled = 0, missed = 0, inside = 0, contested = 0, texels = 0;
  for (const Layout& layout : layouts) {
    TextureSet& set = result.sets.emplace_back(layout.materials);
    for (const auto& [size, maps] : sizes) {
      const double begin = done;
      done += cost_of(size, maps, settings) / total;
      Pass pass = run_pass(projector, layout, maps, size, settings, context.part("", begin, done));
      std::ranges::move(pass.pictures, std::back_inserter(set.pictures));
      set.height_range = std::max(set.height_range, pass.height_range);
      if (size != sizes.begin()->first) continue;
      sampled += pass.sampled;
      missed += pass.missed;
      inside += pass.inside;
      contested += pass.contested;
      texels += static_cast<double>(size) * size;
    }
    std::ranges::sort(set.pictures, {}, [&](const Picture& picture) {
      return std::ranges::find(settings.maps, picture.map);
    });
  }
  result.report = {.missed = missed / std::max(sampled, 1.0),
                   .coverage = inside / texels,
                   .overlap = contested / std::max(inside, 1.0)};
  return result;
}

}  // namespace

Result bake(const HighMesh& high_mesh, const LowMesh& low_mesh, const Settings& settings,
            const Context& context) {
  if (settings.maps.empty()) fail("there is no map to bake");
  const Space space = space_for(high_mesh, low_mesh);
  const std::vector<Layout> layouts = find_layouts(low_mesh.triangles, context);
  context.progress("preparing rays", 0);
  constexpr double rays_that_repay_a_triangle = 20;
  const bool has_many_rays = total_cost(settings, layouts.size()) >
                             rays_that_repay_a_triangle * high_mesh.triangles.face_count();
  const HighSurface high(high_mesh, space, has_many_rays ? Tree::QuickToTrace : Tree::QuickToBuild,
                         context);
  const LowSurface low(low_mesh, space, context);
  const Survey survey(high, low, context);
  const bool is_manual = settings.distance || !low_mesh.cage.empty();
  if (!is_manual && settings.checks_alignment) survey.require_alignment();

  Projector projector{high, low, {}, is_manual, survey.side()};
  if (projector.side < 0) {
    context.warn("the high mesh faces against the low mesh, so it was baked as if turned over");
  }
  if (settings.distance) {
    // Any further, and 32-bit numbers would place the hits badly.
    constexpr double most_reach = 4;
    projector.reaches.resize(low.rays.triangle_count(),
                             std::min(*settings.distance / space.unit, most_reach));
  } else {
    projector.reaches = survey.find_reaches(context);
  }

  Result result = bake_layouts(projector, layouts, settings, context.part("tracing", 0.15, 1));
  survey.measure(result.sets, result.report);
  if (result.report.missed == 1) {
    fail(
        "every ray missed: the low mesh does not line up with the high mesh, or the ray distance "
        "is too short");
  }
  if (result.report.missed > 0.05) {
    context.warn(text("{:.0f}% of rays missed the high mesh; check that the meshes line up",
                      100 * result.report.missed));
  }
  return result;
}

}  // namespace moulage::bake
