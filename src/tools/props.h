#pragma once

#include "moulage/tools/draping.h"
#include "moulage/tools/gizmo.h"
#include "moulage/tools/shapes.h"

namespace moulage::ops {
struct Path;
}

namespace moulage::tools {

/// What stands around a cloth and can be given a motion: each of its colliders, and then each group
/// of its pins, numbered in that order. They are part of the cloth's settings, so a change to one
/// is a `cloth.set`, and goes back to the first frame.
class Props {
 public:
  using Key = ClothSettings::Key;

  explicit Props(Draping& draping) : draping_(draping) {}

  Transform transform = Transform::Move;

  [[nodiscard]] size_t count() const;
  [[nodiscard]] std::string name(size_t prop) const;
  [[nodiscard]] std::optional<size_t> chosen() const;
  /// At one of its keys, or where it starts.
  void choose(std::optional<size_t> prop, std::optional<size_t> key = {});

  /// Each chooses what it adds.
  void add(Collider::Shape shape);
  void add(ObjectId object);

  // Of the chosen prop. Until `is_final`, changes gather into one step of history.

  /// Null for pins, or if nothing is chosen.
  [[nodiscard]] const Collider* collider() const;
  /// Null too for an object.
  [[nodiscard]] const Collider* shape() const;
  void edit(FunctionRef<void(Collider&)> change, bool is_final = true);
  /// The chosen key or, without one, the collider or the pins.
  void remove();

  [[nodiscard]] std::span<const Key> keys() const;
  [[nodiscard]] std::optional<size_t> key() const;
  /// A second after the last, and at its place.
  void add_key();
  /// Its time is kept between its neighbours'.
  void edit_key(FunctionRef<void(Key&)> change, bool is_final = true);
  /// The colliders that have a motion.
  [[nodiscard]] std::vector<size_t> leaders() const;
  /// Gives it the keys that keep it in its place on another prop, as that moves now.
  void move_with(size_t leader);

  // In the picture. Nothing can be handled while a run is open.

  /// The shape that a ray meets before what was picked.
  [[nodiscard]] std::optional<size_t> at(const Ray& ray,
                                         const std::optional<ops::Pick>& picked) const;
  /// On the chosen key, or on a shape where it starts.
  [[nodiscard]] std::optional<Gizmo> gizmo(const Navigator& view) const;
  /// Drags a handle, a key's dot, or the chosen shape if that is `under` the press; or it is null.
  [[nodiscard]] std::unique_ptr<Gesture> grab(const Navigator& view, Vec2 press,
                                              std::optional<size_t> under, bool snaps);
  /// The scene with the shapes, where they are at this time of the run; null if there are none.
  [[nodiscard]] const Scene* shown(const Scene& scene);
  void draw(const Navigator& view, Overlay& overlay) const;

 private:
  [[nodiscard]] ops::Path path(size_t prop) const;
  /// In the world, at rest.
  [[nodiscard]] std::vector<Vec3> pin_places(size_t prop) const;
  /// The shape that a prop is, if it is drawn.
  [[nodiscard]] const Collider* visible_shape(size_t prop) const;
  [[nodiscard]] double plane_side() const;
  void edit_keys(std::string label, FunctionRef<void(std::vector<Key>&)> change, bool is_final);
  [[nodiscard]] Gizmo::Subject subject();

  Draping& draping_;
  ObjectId cloth_ = no_object;  ///< That which the choice was made for
  std::optional<size_t> chosen_, key_;

  Scene plain_, with_shapes_;
  std::vector<Mat4> solids_;  ///< Where those of with_shapes_ are
};

}  // namespace moulage::tools
