#pragma once

#include <optional>

#include "moulage/core/math.h"

namespace moulage {

/// A ray prepared for triangles. It is watertight: a ray through a shared edge or vertex cannot
/// slip between (Woop, Benthin and Wald, "Watertight ray/triangle intersection", 2013).
class ShearedRay {
 public:
  struct Hit {
    double t;
    Vec3 weights;  ///< Barycentric
  };

  explicit ShearedRay(const Ray& ray);

  /// From either side.
  [[nodiscard]] std::optional<Hit> intersect(const Vec3& a, const Vec3& b, const Vec3& c) const;
  /// At most the t at which the ray enters the box; infinite only if it surely misses.
  [[nodiscard]] double enter(const Box& box) const;

  /// A bit for each of four half-spaces about the ray that holds the point. The ray can hit only a
  /// face whose corners together have `all_sides`.
  [[nodiscard]] uint32_t sides(const Vec3& point) const {
    const double x = dot(point - origin_, across_[0]), y = dot(point - origin_, across_[1]);
    return (x <= 0 ? 1 : 0) | (x >= 0 ? 2 : 0) | (y <= 0 ? 4 : 0) | (y >= 0 ? 8 : 0);
  }
  static constexpr uint32_t all_sides = 15;

 private:
  [[nodiscard]] Vec3 to_ray_space(const Vec3& point) const;

  Vec3 origin_;
  Vec3 inverse_direction_;
  glm::ivec3 axes_;
  Vec3 shear_;
  Vec3 across_[2]{Vec3(0), Vec3(0)};  ///< These give to_ray_space()'s x and y, to the bit
};

/// The barycentric weights of the triangle's point nearest to p. The triangle may be degenerate.
[[nodiscard]] Vec3 nearest_weights(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace moulage
