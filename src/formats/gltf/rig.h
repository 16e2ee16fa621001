#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "moulage/scene/scene.h"

namespace moulage {

/// One animation of the glTF file that some objects came from. It plays in a loop.
class RigAnimation {
 public:
  /// Of the first object at or below `root` that has animations. `name` may also be a number, from
  /// 0. Throws an Error that lists the file's animations if it has no such one.
  RigAnimation(const Scene& scene, ObjectId root, const std::string& name, const Context& context);

  /// Moves the file's objects `share` of the way from where they are to their pose at that time.
  void pose(Scene& scene, double seconds, double share) const;
  /// That share of the weights of an object's morph targets then; none unless they are animated.
  [[nodiscard]] std::vector<double> weights(ObjectId object, double seconds, double share) const;
  /// Of one loop, s.
  [[nodiscard]] double duration() const { return duration_; }

 private:
  struct Channel;
  [[nodiscard]] double looped(double seconds) const;

  std::shared_ptr<const std::vector<Channel>> channels_;
  double duration_ = 0;
};

/// Those that a RigAnimation of `root` may have: the name of each, or else its number.
[[nodiscard]] std::vector<std::string> animation_names(const Scene& scene, ObjectId root);

/// The mesh with its vertices moved by its morph targets, each by its weight.
[[nodiscard]] Mesh morphed(Mesh mesh, std::span<const double> weights);

/// How an imported mesh follows its joints, which are objects too.
class Skin {
 public:
  /// An object with no skin has no joints.
  Skin(const Scene& scene, ObjectId object, const Context& context);

  [[nodiscard]] bool has_joints() const { return !joints_.empty(); }
  /// The mesh's vertices in the world, where the scene's joints, or else the object, put them.
  [[nodiscard]] std::vector<Vec3> in_world(const Scene& scene, const Mesh& mesh) const;

 private:
  ObjectId object_;
  std::vector<ObjectId> joints_;
  std::vector<Mat4> joint_from_mesh_;
};

}  // namespace moulage
