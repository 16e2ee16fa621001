#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "moulage/cloth/fabric.h"
#include "moulage/cloth/obstacle.h"
#include "moulage/core/context.h"

namespace moulage::cloth {

/// One mesh of one fabric.
struct Piece {
  Mesh mesh;  ///< In the world, in its rest shape, which may be curved. Any polygons will do.
  Fabric fabric;
  /// The direction of the warp threads. Without it they follow the UVs, and without those the
  /// mesh's own edges.
  std::optional<Vec3> warp;
};

/// What acts on all of the cloth.
struct Surroundings {
  Vec3 gravity{0, -9.81, 0};  ///< m/s²
  double drag = 1;            ///< The rate at which cloth takes on the air's velocity, 1/s
  /// The air's velocity, m/s. Wind also presses on the faces that it meets.
  Vec3 wind{0};
  double gusts = 0;  ///< How much the wind varies over time and place, 0…1
};

/// All that a simulation starts from. A *vertex* is numbered through the pieces' meshes in order.
/// Vertices of one piece that coincide, as along a UV seam, move as one.
struct FabricSetup {
  std::vector<Piece> pieces;
  std::vector<uint32_t> pins;  ///< Vertices that stay where they are, or where pull() takes them
  std::vector<std::array<uint32_t, 2>> stitches;  ///< Vertices that are drawn together, and stay so
  std::vector<Obstacle> obstacles;
  Surroundings surroundings;
  Vec3 velocity{0};            ///< At the start, m/s
  bool self_collision = true;  ///< Also between pieces
  double fps = 60;             ///< Frames a second
  int substeps = 0;            ///< In a frame. With 0 the solver chooses, frame by frame.
};

/// How far the threads are from their rest lengths, as a share of those.
struct Stretch {
  double mean = 0;
  double p99 = 0;  ///< The 99th percentile
};

class Solver;

/// Woven cloth in physical units, on any mesh, that never passes through itself or an obstacle.
/// It moves through the same bits at any thread count and SIMD width.
class FabricCloth {
 public:
  /// The most substeps in a frame.
  static constexpr int max_substeps = 20'000;

  /// Cloth that starts inside an obstacle is pushed out. Triangles that cross at the start are
  /// counted in a warning, and stay caught where they cross. Throws an
  /// Error that names what cannot work.
  FabricCloth(const FabricSetup& setup, const Context& context);
  FabricCloth(FabricCloth&&) noexcept;
  FabricCloth& operator=(FabricCloth&&) noexcept;
  ~FabricCloth();

  // Changes, which count from the next frame. If one throws, nothing changes.

  void set_fabric(size_t piece, const Fabric& fabric);
  void set_surroundings(const Surroundings& surroundings);
  /// In place of the pins so far. Each holds its vertex where that is now.
  void set_pins(std::span<const uint32_t> vertices);
  /// Takes a pinned vertex to `target`, at an even speed through the next frame.
  void pull(uint32_t vertex, const Vec3& target);
  /// Takes an obstacle, through the next frame, to a rigid motion of the shape that it was given.
  void move_obstacle(size_t obstacle, const Mat4& world_from_start);
  /// Takes each vertex of a mesh obstacle to a new place in the world, through the next frame.
  void deform_obstacle(size_t obstacle, std::span<const Vec3> positions);

  /// Advances by one frame. After Cancelled, the cloth is fit only to be destroyed.
  void step(const Context& context);

  /// Of each vertex, in the world.
  [[nodiscard]] std::vector<Vec3> positions() const;
  [[nodiscard]] int frames() const;
  [[nodiscard]] double seconds() const;
  /// How many the last frame took.
  [[nodiscard]] int substeps() const;
  /// Whether, for half a second, no vertex has moved by a thousandth of the cloth's size.
  [[nodiscard]] bool at_rest() const;
  /// Now, to a thousandth.
  [[nodiscard]] Stretch stretch() const;
  /// How many pairs of triangles cross now.
  [[nodiscard]] size_t crossings(const Context& context) const;
  /// How many did at the start, if self-collision is on.
  [[nodiscard]] size_t crossings_at_start() const;

 private:
  std::unique_ptr<Solver> solver_;
};

}  // namespace moulage::cloth
