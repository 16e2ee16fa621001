#pragma once

#include <map>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/formats/gltf/rig.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {

/// All that moves around a cloth: its colliders, and whatever its pins follow.
class Stage {
 public:
  /// The step's colliders but for the `cloths`. A mesh that is much finer than the cloth's `edge`
  /// is replaced by one that is within `tolerance` of it.
  Stage(const Step& step, std::span<const ObjectId> cloths, double edge, double tolerance);

  /// Has those vertices, which start at `places`, follow what a pin region says.
  void attach(const Step& step, const Value& region, std::span<const uint32_t> vertices,
              std::span<const Vec3> places);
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
  /// The scene with its objects where they are then. Skinned meshes keep their bind pose.
  [[nodiscard]] Scene posed(Scene scene, double seconds, double share = 1) const;

 private:
  /// Keys of a "motion", about a pivot in the world.
  struct Path {
    std::vector<std::pair<double, Pose>> keys;
    Vec3 pivot{0};
    [[nodiscard]] Mat4 world_from_start(double seconds) const;
  };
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

  Path read_path(const Value& motion, const Vec3& pivot);
  void add_object(const Step& step, const Value& collider, std::span<const ObjectId> cloths,
                  double edge, double tolerance);
  [[nodiscard]] Mat4 world_from_start(const Scene& now, ObjectId object) const;

  Scene start_;
  std::vector<Collider> colliders_;
  std::vector<RigAnimation> animations_;
  std::map<ObjectId, Path> paths_;
  std::vector<Leader> leaders_;
  std::vector<Follower> followers_;
  std::vector<ObjectId> cast_;
  double last_key_ = 0;
};

/// The length of the side of a square that two of the mesh's triangles would fill, on average.
[[nodiscard]] double mean_edge(const Mesh& mesh);

}  // namespace moulage::ops
