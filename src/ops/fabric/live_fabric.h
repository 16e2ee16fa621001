#pragma once

#include "moulage/core/placement.h"
#include "moulage/ops/fabric/stage.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {

/// The cloth of a `cloth.simulate` step, from its first frame. Like the others in live.h, it must
/// end before its Step does.
class LiveFabric {
 public:
  explicit LiveFabric(Step& step);

  /// Applies an item of "events" now, whatever frame it names.
  void apply(const Value& event);
  /// Advances by one frame.
  void step(const Context& context);
  /// Gives the objects the shapes that the cloth has reached, and the first one the settings. The
  /// step's scene is otherwise as it was.
  void show();
  /// The same with all else in its pose of this moment, which is only to be looked at.
  void show_in_pose();
  /// The scene in a pose, with cloth at those positions. Cloth stays put if its parent moves.
  [[nodiscard]] Scene scene_at(double seconds, std::span<const Vec3> positions) const;
  [[nodiscard]] Mesh mesh_at(size_t piece, std::span<const Vec3> positions) const;

  /// As the events have left them.
  [[nodiscard]] const ClothSettings& settings() const { return settings_; }
  /// The first cloth, then those it is simulated with.
  [[nodiscard]] std::vector<ObjectId> objects() const;
  /// It works in metres, whatever the scene's unit.
  [[nodiscard]] const cloth::FabricCloth& cloth() const { return *cloth_; }
  [[nodiscard]] const Stage& stage() const { return *stage_; }
  /// Of all the cloths' vertices, in the world.
  [[nodiscard]] std::vector<Vec3> positions() const;
  /// Since it settled.
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] double seconds() const { return frames_ / settings_.fps; }
  /// The diagonal of all the cloth at rest, in the world.
  [[nodiscard]] double size() const { return length(bounds_.size()); }

 private:
  struct Piece {
    Placement placement;
    Mesh rest;           ///< In the object's space
    uint32_t first = 0;  ///< The cloth's number for its vertex 0
  };

  [[nodiscard]] cloth::FabricSetup set_stage();
  void settle();
  void change_pins(const Value& event);

  Step& step_;
  ClothSettings settings_;
  Scene start_;
  std::vector<Piece> pieces_;
  Box bounds_;
  std::optional<Stage> stage_;
  std::optional<cloth::FabricCloth> cloth_;
  int frames_ = 0;
};

}  // namespace moulage::ops
