// No distance field is built. The remesher finds where triangles cross the edges of a grid, closes
// holes, floods the outside, and wraps the rest in quads that it fits back onto the triangles. The
// grid holds only bits, so all but a few passes cost in proportion to the surface.
#include "moulage/remesh/voxel_remesh.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/remesh/voxel/carry.h"
#include "moulage/remesh/voxel/fit.h"
#include "moulage/remesh/voxel/holes.h"
#include "moulage/remesh/voxel/solid.h"

namespace moulage {
namespace {

using namespace voxel;

constexpr size_t grain = 16384;
/// The fit keeps sharp edges, and they would look ragged if they were shaded smooth.
constexpr double remeshed_crease_angle = 60;

/// What decides the size of the work.
struct Extent {
  Box bounds;         ///< Of the triangles
  double shadow = 0;  ///< Their areas seen along each axis, summed: a crossing for each voxel²
};

Extent extent_of(const Mesh& triangles, const Context& context) {
  std::vector<Extent> parts(triangles.face_count() / grain + 1);
  const std::span<const Vec3> positions = triangles.positions;
  const std::span<const uint32_t> corners = triangles.corners;
  context.parallel_for(triangles.face_count(), grain, [&](size_t begin, size_t end) {
    Extent part;
    for (size_t i = 3 * begin; i < 3 * end; i += 3) {
      const Vec3 &a = positions[corners[i]], &b = positions[corners[i + 1]],
                 &c = positions[corners[i + 2]];
      part.bounds.add(Box{min(a, min(b, c)), max(a, max(b, c))});
      part.shadow += dot(abs(cross(b - a, c - a)), Vec3(0.5));
    }
    parts[begin / grain] = part;
  });
  Extent all;
  for (const Extent& part : parts) {
    all.bounds.add(part.bounds);
    all.shadow += part.shadow;
  }
  return all;
}

void check_fits(const Mesh& mesh, const Extent& extent, const RemeshOptions& options) {
  constexpr double bytes_a_node = 0.55;
  double bytes_a_quad = 160;
  if (!mesh.attributes.empty() || !mesh.mask.empty()) bytes_a_quad += 80;
  for (const Attribute& each : mesh.attributes) bytes_a_quad += 4 * each.width;
  const auto fits = [&](double voxel_size) {
    const Vec3 nodes = Grid::extent(extent.bounds, voxel_size);
    const double quads = extent.shadow / (voxel_size * voxel_size);
    // Membranes can double the quads, and each has four corners to index.
    return std::max({nodes.x, nodes.y, nodes.z}) <= Grid::max_side && 8 * quads < no_index &&
           nodes.x * nodes.y * nodes.z * bytes_a_node + quads * bytes_a_quad <= options.memory;
  };
  if (fits(options.voxel_size)) return;

  // The first round number that fits.
  const double largest = length(extent.bounds.size());
  for (int power = -12; std::pow(10.0, power) < largest && largest < infinity; ++power) {
    const double decade = std::pow(10.0, power);
    for (const double digits : {1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}) {
      if (digits * decade <= options.voxel_size || !fits(digits * decade)) continue;
      fail(
          "a voxel size of {:g} is too fine for a mesh this large and the {:.2g} GB of memory that "
          "can be used here; {:g} or more fits",
          options.voxel_size, options.memory / 1e9, digits * decade);
    }
  }
  fail("there is too little memory to remesh it at any voxel size");
}

Skin skin_of(const Mesh& triangles, const Grid& grid, const Context& context) {
  std::vector<FixedPoint> points(triangles.vertex_count());
  context.parallel_each(points.size(), grain, [&](size_t vertex) {
    // A vertex of no face may lie anywhere.
    points[vertex] =
        to_fixed(clamp(grid.to_grid(triangles.positions[vertex]), Vec3(0), Vec3(grid.size)));
  });
  Crossings crossings = find_crossings(grid, points, triangles.corners, context);
  context.progress("Remeshing", 0.25);
  close_holes(grid, crossings, context);
  const NodeBits outside = find_outside(grid, crossings, context);
  context.progress("Remeshing", 0.45);
  return make_skin(grid, outside, crossings, context);
}

}  // namespace

Mesh voxel_remesh(const Mesh& mesh, const RemeshOptions& options, const Context& context) {
  if (!(options.voxel_size > 0)) fail("the voxel size must be above zero");
  if (mesh.corners.empty()) fail("it has no faces to remesh");
  const Mesh triangles = triangulated(mesh);
  const Extent extent = extent_of(triangles, context);
  check_fits(triangles, extent, options);
  context.progress("Remeshing", 0);

  const Grid grid(extent.bounds, options.voxel_size);
  Skin skin = skin_of(triangles, grid, context);
  if (skin.quads.empty()) {
    fail(
        "it encloses nothing as thick as a voxel of {:g}; use smaller voxels, or give a sheet some "
        "thickness",
        options.voxel_size);
  }
  const double lost =
      static_cast<double>(skin.thin_crossings) / (skin.thin_crossings + skin.quads.size());
  if (lost > 0.05) {
    context.warn(
        text("about {:.0f}% of the surface is thinner than a voxel, and was lost", 100 * lost));
  }
  context.progress("Remeshing", 0.7);

  const std::vector<Vec3f> fitted = fit_skin(skin, triangles, context);
  std::vector<Vec3> positions(fitted.size());
  context.parallel_each(positions.size(), grain,
                        [&](size_t vertex) { positions[vertex] = grid.from_grid(fitted[vertex]); });
  std::vector<uint32_t> starts(skin.quads.size() + 1);
  for (size_t quad = 0; quad < starts.size(); ++quad) starts[quad] = 4 * quad;
  Mesh result{.positions = std::move(positions),
              .corners = std::move(skin.corners),
              .face_starts = std::move(starts),
              .crease_angle = remeshed_crease_angle};
  context.progress("Remeshing", 0.9);
  carry_over(triangles, skin, options, result, context);
  context.progress("Remeshing", 1);
  return result;
}

}  // namespace moulage
