#include "moulage/remesh/decimate.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/remesh/decimate/collapse.h"
#include "moulage/remesh/decimate/fit.h"
#include "moulage/remesh/decimate/source.h"
#include "moulage/remesh/decimate/thin.h"

namespace moulage {
namespace {

using namespace decimation;

/// A point's root mean square error is held to this share of the distance that is allowed.
constexpr double error_share = 0.4;

void lock_borders(WedgeMesh& mesh, const Context& context) {
  const Rings rings(mesh);
  context.parallel_each(mesh.locked.size(), 4096,
                        [&](size_t point) { mesh.locked[point] |= Fan(mesh, rings[point]).open; });
}

}  // namespace

Mesh decimate(const Mesh& mesh, const DecimateSettings& settings, const Context& context) {
  if (!(settings.error >= 0)) fail("the error must not be negative");
  if (mesh.triangle_count() <= settings.triangles) return triangulated(mesh);
  context.progress("Decimating", 0);
  const Source source(mesh, context);
  const size_t triangles = std::max<size_t>(settings.triangles, 1);
  const double error = error_share * settings.error / source.unit();
  // About the length of the result's edges.
  const double edge = std::min({std::sqrt(2 * source.area() / triangles), 50 * error, 0.1});

  WedgeMesh dense = source.wedges(0.2 * edge);
  if (settings.lock_borders) lock_borders(dense, context);
  // meshoptimizer's points stay on the surface, so it leaves the collapses that shape the result.
  const size_t halfway = triangles + std::clamp<size_t>(4 * triangles, 20000, 40000);
  thin_out(dense, halfway, std::min(0.1 * edge, error / 3), context.part("Decimating", 0.1, 0.7));
  const WedgeMesh before = dense.part(dense.corners);
  dense = {};

  WedgeMesh after = before;
  Collapsed collapsed =
      collapse_edges(after, {triangles, error}, context.part("Decimating", 0.7, 0.9));
  if (const size_t least = after.triangle_count();
      least > triangles && settings.error == infinity) {
    // Everything that could go has gone, and with it the shape.
    after = before;
    const size_t enough = std::min(2 * least, (least + before.triangle_count()) / 2);
    collapsed = collapse_edges(after, {enough, error}, context.part("Decimating", 0.9, 1));
    context.warn(
        text("decimation stopped at {} triangles, not {}: the mesh's holes, seams and hard edges "
             "alone need {}",
             after.triangle_count(), triangles, least));
  }
  if (2 * after.triangle_count() <= before.triangle_count())
    fit(after, before, collapsed.heirs, context);
  if (collapsed.lost_parts > 0) {
    context.warn(text("{} of the mesh's separate parts were too small to keep any triangles",
                      collapsed.lost_parts));
  }
  return source.rebuilt(before, after, collapsed.heirs, context);
}

}  // namespace moulage
