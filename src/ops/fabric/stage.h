#pragma once

#include <map>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/formats/gltf/rig.h"
#include "moulage/scene/cloth_settings.h"

namespace moulage::ops {

/// Keys of a "motion", about a pivot in the world.
struct Path {
  std::vector<ClothSettings::Key> keys;
  Vec3 pivot{0};
  [[nodiscard]] ClothSettings::Key at(double seconds) const;
  [[nodiscard]] Mat4 world_from_start(double seconds) const;
};

/// The point that a sphere, a capsule or a plane turns about.
[[nodiscard]] inline Vec3 pivot_of(const ClothSettings::Collider& shape) {
  const bool has_ends = shape.shape == ClothSettings::Collider::Shape::Capsule;
  return has_ends ? (shape.point + shape.end) / 2.0 : shape.point;
}

/// All that moves around a cloth: its colliders, and whatever its pins follow. It takes the scene's
/// units, and gives the solver metres.
class Stage {
 public:
  /// A mesh that is much finer than the cloth's `edge` is replaced by one that is within
  /// `tolerance` of it. The context must outlive the stage.
  Stage(const Scene& scene, const ClothSettings& settings, double edge, double tolerance,
        const Context& context);

  /// Has pins, which are at `places`, follow what they say from that time, or from before the cloth
  /// settles.
  void attach(const ClothSettings::Pins& pins, std::span<const Vec3> places,
              std::optional<double> seconds);
  void detach(uint32_t vertex);

  [[nodiscard]] std::vector<cloth::Obstacle> obstacles() const;
  [[nodiscard]] bool has_animation() const { return !animations_.empty(); }
  /// Whether anything moves after that time.
  [[nodiscard]] bool moves_after(double seconds) const {
    return has_animation() || seconds < last_key_;
  }
  /// The objects that are colliders, or that pins follow.
  [[nodiscard]] const std::vector<ObjectId>& cast() const { return cast_; }

  /// Tells the cloth where all will be at the end of its next frame. Animations count by `share`.
  void drive(cloth::FabricCloth& cloth, double seconds, double share) const;
  /// The scene with its objects where they are then. Meshes keep their bind pose.
  [[nodiscard]] Scene posed(Scene scene, double seconds, double share = 1) const;
  /// A scene that was posed for that time, with its meshes in the shapes of their skins and morphs.
  [[nodiscard]] Scene deformed(Scene scene, double seconds) const;
  /// Of an object's morph targets; none unless they are animated.
  [[nodiscard]] std::vector<double> weights(ObjectId object, double seconds,
                                            double share = 1) const;

 private:
  struct Part {
    ObjectId object;
    Skin skin;
    Mesh mesh;
  };
  struct Collider {
    cloth::Obstacle obstacle;
    Path path;  ///< Of a shape; an object's is in paths_
    std::optional<Part> part;
  };
  struct Follower {
    uint32_t vertex;
    Vec3 start;
    size_t leader;
    std::array<uint32_t, 3> triangle{};  ///< On a skinned mesh
    Vec3 weights{0}, offset{0};
  };
  struct Leader {
    Path path;
    ObjectId object = no_object;
    std::optional<Part> skinned;
  };

  Path path_of(const std::vector<ClothSettings::Key>& motion, const Vec3& pivot);
  void add_mesh(ObjectId id, std::optional<double> friction, double edge, double tolerance);
  [[nodiscard]] bool deforms(const Part& part) const;
  [[nodiscard]] std::vector<Vec3> in_world(const Part& part, const Scene& now, double seconds,
                                           double share) const;
  [[nodiscard]] Mat4 world_from_start(const Scene& now, ObjectId object) const;
  [[nodiscard]] std::vector<Vec3> in_metres(std::vector<Vec3> places) const;

  const Context& context_;
  Scene start_;
  double unit_;
  std::vector<Collider> colliders_;
  std::vector<RigAnimation> animations_;
  std::map<ObjectId, Path> paths_;
  std::vector<Leader> leaders_;
  std::vector<Follower> followers_;
  std::vector<ObjectId> cast_;
  double last_key_ = 0;
};

}  // namespace moulage::ops
