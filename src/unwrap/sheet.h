#pragma once

#include <array>

#include "moulage/unwrap/outline.h"
#include "moulage/unwrap/patch.h"

namespace moulage::atlas {

/// The map from a triangle on the surface to the plane, as z ↦ similar · z + skew · z̄.
struct Jacobian {
  Vec2 similar{0}, skew{0};

  [[nodiscard]] double determinant() const { return dot(similar, similar) - dot(skew, skew); }
  /// The sum of the squares of its singular values.
  [[nodiscard]] double squares() const { return 2 * (dot(similar, similar) + dot(skew, skew)); }
};

/// A patch as finite elements, on its way to lying flat.
struct Sheet {
  struct Element {
    std::array<uint32_t, 3> vertices;
    std::array<Vec2, 3> slopes;  ///< Of each vertex's weight, in the triangle's own plane
    double area;
  };
  std::vector<Element> elements;
  std::vector<Vec2> uvs;  ///< Of each vertex

  Sheet(const WholeSurface& whole, const Patch& patch);

  [[nodiscard]] Jacobian jacobian(const Element& element) const {
    Jacobian sum;
    for (int k = 0; k < 3; ++k) {
      const Vec2 half = 0.5 * uvs[element.vertices[k]];
      sum.similar += times(half, conjugate(element.slopes[k]));
      sum.skew += times(half, element.slopes[k]);
    }
    return sum;
  }

  /// Moves the vertices of crushed and flipped triangles, and says whether none is left flipped.
  bool untangle();
};

}  // namespace moulage::atlas
