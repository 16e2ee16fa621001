#pragma once

#include "moulage/mesh/mesh.h"

namespace moulage {

enum class BendAxis { X, Y };

/// The parameters of a sheet to paint on. It lies about the origin and faces +Z.
struct Canvas {
  static constexpr int max_segments = 1024;
  static constexpr size_t max_outline = 4096;

  Vec2 size{1};     ///< Width and height, measured along the sheet
  double bend = 0;  ///< −1…1, where ±1 is a half circle. Positive bends the edges forward.
  BendAxis bend_axis = BendAxis::Y;  ///< The direction that stays straight
  int segments = 16;                 ///< Cells along each side
  std::vector<Vec2> outline;  ///< UVs of the closed line that it is cut to; empty: it is whole

  /// A point of the smooth sheet, and how it moves with u and with v.
  struct Point {
    Vec3 position, per_u, per_v;
  };
  [[nodiscard]] Point at(Vec2 uv) const;

  /// The grid of triangles, row by row from the top left, with UVs and normals. Throws an Error if
  /// the outline leaves nothing of it.
  [[nodiscard]] Mesh mesh() const;

  bool operator==(const Canvas&) const = default;
};

}  // namespace moulage
