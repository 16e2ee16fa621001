#pragma once

#include <optional>
#include <string>
#include <vector>

#include "moulage/scene/object.h"

namespace moulage {

/// How an object is simulated as cloth. The members mean what the fields of `cloth.simulate` do.
/// An object that they name may have been deleted since, and a mesh may have been edited.
struct ClothSettings {
  static constexpr double most_seconds = 3600;
  static constexpr double most_fps = 10'000;

  /// Of a move from where something starts.
  struct Key {
    double time = 0;
    Vec3 move{0};
    Vec3 turn{0};
  };
  struct Pins {
    Buffer<uint32_t> vertices;
    ObjectId follow = no_object;
    std::vector<Key> motion;
  };
  /// Figures in place of a preset's or, without one, of the first piece's or the defaults.
  struct Fabric {
    std::string preset;
    std::optional<double> density, bending, thickness, friction, stretch, shear;
  };
  struct Piece {
    ObjectId object = no_object;  ///< The first piece is always the object that has the settings
    Fabric fabric;
    std::optional<Vec3> warp;
    std::vector<Pins> pins;
    Buffer<Vec3> shape;  ///< The mesh's positions when its vertices' numbers were noted
    Buffer<Vec3> rest;   ///< The positions from which runs led to `shape`; empty: none did
  };
  /// Joins each of some vertices of one piece to the same entry among those of another.
  struct Seam {
    struct Side {
      uint32_t piece = 0;
      Buffer<uint32_t> vertices;
    } from, to;
  };
  struct Collider {
    enum class Shape { Object, Sphere, Capsule, Plane };
    Shape shape = Shape::Object;
    ObjectId object = no_object;
    std::string animation;  ///< Its name or its number; empty: none
    Vec3 point{0};          ///< A sphere's centre, one end of a capsule, or a point on a plane
    Vec3 end{0};            ///< Of a capsule
    Vec3 normal{0, 1, 0};   ///< Of a plane
    double radius = 1;
    std::optional<double> friction;
    std::vector<Key> motion;
  };

  std::vector<Piece> pieces = std::vector<Piece>(1);
  std::vector<Seam> seams;
  std::vector<Collider> colliders;
  bool scenery = false;  ///< Every other mesh that is shown is a collider too
  bool self_collision = true;
  Vec3 gravity{0, -9.81, 0};
  double drag = 1;
  Vec3 wind{0};
  double gusts = 0.3;
  Vec3 velocity{0};
  double unit = 1;  ///< Metres in one unit of the scene
  std::optional<double> seconds;
  std::optional<double> settle;
  double fps = 60;
  int substeps = 0;  ///< 0: the solver chooses
};

/// Gives each object that `object`'s cloth settings name a new number, or no_object.
void renumber_cloth(Object& object, FunctionRef<ObjectId(ObjectId)> number_of);

}  // namespace moulage
