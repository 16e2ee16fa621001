#pragma once

#include <optional>
#include <vector>

#include "moulage/cloth/colliders.h"
#include "moulage/cloth/sheet.h"
#include "moulage/cloth/spring_kernels.h"

namespace moulage::cloth {

struct GridPoint {
  int column = 0;
  int row = 0;
};

/// The classic model's settings, with the defaults of the classic scenes.
struct SpringSettings {
  double density = 150;       ///< Mass ÷ area
  double ks = 5000;           ///< Force ÷ stretch of one spring; a fifth of it for bending
  double damping = 0.2;       ///< Percent of velocity lost in each of `substeps`
  double thickness = 0.0095;  ///< Points repel within twice this, m
  bool structural = true;     ///< Springs to the next point
  bool shearing = true;       ///< Springs to the diagonal points
  bool bending = true;        ///< Springs to the point two along
  std::vector<GridPoint> pinned;
  Vec3 gravity{0, -9.8, 0};  ///< m/s²
  double fps = 90;           ///< Frames a second
  int substeps = 30;         ///< In a frame. Springs that are too stiff for so few get more.
  Colliders colliders;
};

/// Point masses joined by springs, with Verlet integration and a limit on stretch (Provot,
/// "Deformation constraints in a mass-spring model to describe rigid cloth behavior", 1995).
/// It moves through the same bits at any thread count and SIMD width.
class SpringCloth {
 public:
  /// The most substeps in a frame.
  static constexpr int max_substeps = 5000;

  /// Starts still, in the sheet's shape; points inside a sphere start on its surface. Throws an
  /// Error that names a setting that cannot work.
  SpringCloth(const Sheet& sheet, SpringSettings settings);

  /// Goes on from where it is, and as fast, with other settings. `sheet` is the one that it started
  /// from. If this throws, nothing changes.
  void change(const Sheet& sheet, SpringSettings settings);

  /// Takes a pinned point to `target`, at an even speed through the next frame.
  void pull(size_t point, const Vec3& target) { pull_ = {point, target}; }

  /// Advances by one frame.
  void step(const Context& context);

  /// Steps for that long. With none, steps until the cloth rests or ten seconds have passed.
  void run(std::optional<double> seconds, const Context& context);

  [[nodiscard]] std::vector<Vec3> positions() const;
  /// The two points of each enabled spring.
  [[nodiscard]] std::vector<uint32_t> springs() const;
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] double seconds() const { return frames_ / settings_.fps; }
  /// How many frames it takes for that long to pass.
  [[nodiscard]] double frames_in(double seconds) const {
    return std::ceil(seconds * settings_.fps - 1e-9);
  }
  /// How many substeps a frame really takes.
  [[nodiscard]] int substeps() const { return substeps_; }
  /// Whether, for half a second, no point has moved by a thousandth of the cloth's size.
  [[nodiscard]] bool at_rest() const { return still_frames_ >= settings_.fps / 2; }

 private:
  void substep(const Context& context);
  void limit_stretch_in_bands(Points& points, const Context& context) const;
  void watch_for_rest();

  SpringSettings settings_;
  SpringNet net_;
  VerletTerms terms_;
  Neighbours neighbours_;
  Points previous_, now_, scratch_;
  int substeps_ = 0;
  int frames_ = 0;
  std::optional<std::pair<size_t, Vec3>> pull_;

  double rest_tolerance_ = 0;
  Points anchor_;  ///< Where the points were when they last moved by more than the tolerance
  int still_frames_ = 0;
};

}  // namespace moulage::cloth
