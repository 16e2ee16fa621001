#pragma once

#include <map>

#include "moulage/cloth/solver/collisions.h"
#include "moulage/cloth/solver/elastic.h"

namespace moulage::cloth {

/// FabricCloth's workings. A frame is cut into *beats*, each of which chooses its substeps from how
/// the last one stretched. A beat is cut into strides, in which cloth moves about one cell against
/// what it may hit.
class Solver {
 public:
  Solver(const FabricSetup& setup, const Context& context);

  void set_fabrics(std::vector<Fabric> fabrics, Crew& crew);
  void set_pins(std::span<const uint32_t> vertices);
  /// After any change from outside.
  void wake() { still_seconds = calm_seconds = 0; }
  void step(const Context& context);
  [[nodiscard]] size_t crossings(const Context& context);
  [[nodiscard]] std::vector<Vec3> positions() const;

  struct Pin {
    Vec3 from, to;  ///< In the world, at this frame's start and end
  };

  const Weave weave;
  std::vector<Vec3> vertices;  ///< As they were given
  std::vector<Fabric> fabrics;
  Surroundings surroundings;
  std::map<uint32_t, Pin> pins;  ///< By point
  std::optional<Collisions> collisions;
  const double fps;
  int frames = 0;
  int substeps = 0;
  double still_seconds = 0;
  double calm_seconds = 0;  ///< For how long a pile has done no more than tremble
  Stretch stretch;
  size_t crossings_at_start = 0;

 private:
  struct Stitch {
    uint32_t a, b;
    float length;  ///< At the start
  };
  static constexpr float nearly_closed = 0.5;  ///< The gap of a stitch, in cells
  /// How a beat is cut up.
  struct Plan {
    int strides, substeps;  ///< The substeps are those of one stride
    [[nodiscard]] int total() const { return strides * substeps; }
  };
  struct Speeds {
    double against_itself, against_all;  ///< Cells a second
  };

  [[nodiscard]] std::vector<uint32_t> sew(const FabricSetup& setup);
  void bow_for_sewing();
  [[nodiscard]] Vec3 position(uint32_t point) const;
  void tether();
  void leave_obstacles(const Context& context, Crew& crew);
  void watch_for_rest();
  void warn_of_open_seams(const Context& context) const;

  /// From one time in the frame to another, 0…1.
  void beat(double from, double to, double seconds, const Context& context, Crew& crew);
  /// A sixtieth of a second. Cloth of over a metre swings more slowly, and has longer ones.
  [[nodiscard]] double longest_beat() const {
    return std::sqrt(std::max(1.0, weave.size * weave.cell)) / 60;
  }
  [[nodiscard]] Speeds speeds();
  [[nodiscard]] double usual_rate() const;
  [[nodiscard]] Plan plan(double rate, double seconds, const Speeds& speeds) const;
  void calm(double seconds);
  void set_dt(double dt);
  void weigh_and_blow(double seconds);
  void aim_pins(const Stride& stride);
  void stride(const Stride& stride, Crew& crew);
  void close_stitches(double seconds);
  void rebase(Crew& crew);

  Space space_;
  Motion motion_;
  Elastic elastic_;
  std::vector<hwy::AlignedVector<TetherBatch>> tethers_;
  double tether_slack_ = 0;
  std::vector<Stitch> stitches_;
  double sewing_seconds_ = 0;
  double sewing_force_ = 0;    ///< The most with which an open stitch pulls
  Quads loads_;                ///< Weight and wind
  std::vector<Vec3> anchors_;  ///< Where the points were when they last moved

  const int given_substeps_;
  double seconds_ = 0;
  double beat_start_ = 0;
  double dt_ = 1;
  double rate_ = 0;  ///< The substeps a second that the threads' stretch has asked for
  int until_bending_ = 0;
};

}  // namespace moulage::cloth
