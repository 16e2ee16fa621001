#pragma once

#include <cstdint>
#include <optional>

#include "moulage/core/math.h"

namespace moulage {

struct Vec3Block;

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

  /// Writes for each point a bit for each of four half-spaces about the ray that holds it. The ray
  /// can hit only a face whose corners together have `all_sides`.
  void find_sides(const Vec3Block* blocks, size_t count, uint8_t* sides) const;
  static constexpr uint32_t all_sides = 15;

 private:
  [[nodiscard]] Vec3 to_ray_space(const Vec3& point) const;

  Vec3 origin_;
  Vec3 inverse_direction_;
  glm::ivec3 axes_;
  Vec3 shear_;
};

/// The barycentric weights of the triangle's point nearest to p. The triangle may be degenerate.
[[nodiscard]] Vec3 nearest_weights(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace moulage
