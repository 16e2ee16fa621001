#pragma once

#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage::cloth {

/// The most points along one side of a sheet.
inline constexpr int max_sheet_side = 1025;

/// A grid of points, row by row, in its rest shape.
struct Sheet {
  int columns = 0;
  int rows = 0;
  double area = 0;  ///< m²
  Mesh mesh;
};

/// The grid of a classic scene, which spans its size from the origin.
struct ClassicGrid {
  Vec2 size{1};
  int columns = 50;
  int rows = 50;
  /// False: flat in x–z at y = 1, facing up. True: in x–y with row 0 at the bottom, facing +Z, and
  /// roughened by a millimetre so that it can buckle.
  bool upright = false;
};

/// The grid with UVs that show a picture the right way up.
[[nodiscard]] Sheet make_sheet(const ClassicGrid& grid);

}  // namespace moulage::cloth
