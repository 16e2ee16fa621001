#include "moulage/cloth/sheet.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/random.h"
#include "moulage/mesh/primitives.h"

namespace moulage::cloth {

Sheet make_sheet(const ClassicGrid& grid) {
  if (std::min(grid.columns, grid.rows) < 2 || std::max(grid.columns, grid.rows) > max_sheet_side) {
    fail("a cloth of {} × {} points is out of range; give 2 to {} a side", grid.columns, grid.rows,
         max_sheet_side);
  }
  std::vector<Vec3> positions;
  std::vector<float> uvs;
  Random random(184);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Vec2 share = Vec2(column, row) / Vec2(grid.columns - 1, grid.rows - 1);
      const Vec2 at = share * grid.size;
      positions.push_back(grid.upright ? Vec3(at, random.uniform(-1e-3, 1e-3))
                                       : Vec3(at.x, 1, at.y));
      uvs.push_back(static_cast<float>(share.x));
      uvs.push_back(static_cast<float>(grid.upright ? 1 - share.y : share.y));
    }
  }
  Mesh mesh{.positions = std::move(positions),
            .corners = make_grid(grid.size, grid.columns - 1, grid.rows - 1).corners};
  mesh.set({.name = std::string(attribute::uv), .width = 2, .values = std::move(uvs)});
  // Rows that run upward turn the triangles over.
  if (grid.upright) std::ranges::reverse(mesh.corners.edit());
  return {grid.columns, grid.rows, grid.size.x * grid.size.y, std::move(mesh)};
}

}  // namespace moulage::cloth
