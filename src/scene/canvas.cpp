#include "moulage/scene/canvas.h"

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"
#include "moulage/mesh/primitives.h"
#include "moulage/scene/outline.h"

namespace moulage {

Canvas::Point Canvas::at(Vec2 uv) const {
  Point point{{size.x * (uv.x - 0.5), size.y * (0.5 - uv.y), 0}, {size.x, 0, 0}, {0, -size.y, 0}};
  if (std::abs(bend) < 1e-4) return point;

  const int curved = bend_axis == BendAxis::Y ? 0 : 1;
  const double radius = size[curved] / (bend * pi);
  const auto [sin, cos] = portable::sin_cos(point.position[curved] / radius);
  point.position[curved] = radius * sin;
  point.position.z = radius * (1 - cos);
  Vec3& along = curved == 0 ? point.per_u : point.per_v;
  along.z = along[curved] * sin;
  along[curved] *= cos;
  return point;
}

Mesh Canvas::mesh() const {
  Mesh grid = make_grid(size, segments, segments);
  FlatMesh cells;
  for (size_t i = 0; i < grid.vertex_count(); ++i) {
    cells.points.emplace_back(i % (segments + 1), i / (segments + 1));
  }
  if (!outline.empty()) {
    cells.corners.assign(grid.corners.begin(), grid.corners.end());
    std::vector<Vec2> in_cells = outline;
    for (Vec2& point : in_cells) point *= segments;
    cells = cut_to_outline(std::move(cells), segments, in_cells);
    if (cells.corners.empty()) {
      fail(
          "the outline leaves nothing of the canvas; draw a larger one, or give more \"segments\"");
    }
    grid = {.corners = std::move(cells.corners)};
  }

  std::vector<Vec3> positions;
  std::vector<float> uvs, normals;
  for (const Vec2 cell : cells.points) {
    const Vec2 uv = cell / (1.0 * segments);
    const Point point = at(uv);
    positions.push_back(point.position);
    uvs.insert(uvs.end(), {static_cast<float>(uv.x), static_cast<float>(uv.y)});
    const Vec3f normal = normalized(cross(point.per_v, point.per_u));
    normals.insert(normals.end(), {normal.x, normal.y, normal.z});
  }
  grid.positions = std::move(positions);
  grid.set({.name = std::string(attribute::uv), .width = 2, .values = std::move(uvs)});
  grid.set({.name = std::string(attribute::normal),
            .width = 3,
            .values = std::move(normals),
            .transfer = Transfer::Direction});
  return grid;
}

}  // namespace moulage
