#include "moulage/scene/canvas.h"

#include "moulage/core/portable_math.h"
#include "moulage/mesh/primitives.h"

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
  std::vector<Vec3>& positions = grid.positions.edit();
  std::vector<float> normals;
  normals.reserve(3 * positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    const Point point = at(Vec2(i % (segments + 1), i / (segments + 1)) / (1.0 * segments));
    positions[i] = point.position;
    const Vec3f normal = normalized(cross(point.per_v, point.per_u));
    normals.insert(normals.end(), {normal.x, normal.y, normal.z});
  }
  grid.set({.name = std::string(attribute::normal),
            .width = 3,
            .values = std::move(normals),
            .transfer = Transfer::Direction});
  return grid;
}

}  // namespace moulage
