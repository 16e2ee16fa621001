#pragma once

#include "moulage/bake/high_surface.h"

/// What rays from the high mesh find around a packet's hits. A sample that hit nothing counts as
/// open, thick and flat.
namespace moulage::bake {

/// Directions for the texels of a repeating square, with the density of diffuse light. Each texel's
/// are spread evenly, and so are all of the square's together, so a filter of its size pools them.
class Directions {
 public:
  static constexpr int pattern_side = 3;

  explicit Directions(int samples);

  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] static int pattern_at(int x, int y) {
    return y % pattern_side * pattern_side + x % pattern_side;
  }
  /// About +Z. One sample points a similar way in every pattern, which keeps a packet together.
  [[nodiscard]] const Vec3f& at(int sample, int pattern) const {
    return directions_[pattern * samples_ + sample];
  }

 private:
  int samples_;
  std::vector<Vec3f> directions_;
};

/// The share of rays that get `distance` away.
void find_openness(const HighSurface& high, const Hits& hits, const Directions& directions,
                   const PerSample<int>& patterns, float distance, Floats& result);

/// The mean length of rays through the inside, as a share of `range`, at which they stop.
void find_thickness(const HighSurface& high, const Hits& hits, const Directions& directions,
                    const PerSample<int>& patterns, float range, Floats& result);

/// Mean curvature times `radius`, from how the normal has turned that far off in eight directions.
/// `side` is −1 if the mesh is inside out.
void find_curvature(const HighSurface& high, const Hits& hits, float radius, float side,
                    Floats& result);

}  // namespace moulage::bake
