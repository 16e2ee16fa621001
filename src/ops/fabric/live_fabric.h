#pragma once

#include <set>

#include "moulage/core/placement.h"
#include "moulage/ops/fabric/stage.h"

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
  /// Gives the objects the shapes that the cloth has reached.
  void show() { show(step_.scene, cloth_->positions()); }
  void show(Scene& scene, std::span<const Vec3> positions) const;

  /// The first cloth, then those it is simulated with.
  [[nodiscard]] const std::vector<ObjectId>& objects() const { return objects_; }
  [[nodiscard]] const cloth::FabricCloth& cloth() const { return *cloth_; }
  [[nodiscard]] const cloth::Fabric& fabric() const { return fabric_; }
  [[nodiscard]] const Stage& stage() const { return *stage_; }
  [[nodiscard]] const std::set<uint32_t>& pins() const { return pins_; }
  /// Since it settled.
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] double seconds() const { return frames_ / fps_; }
  /// The diagonal of all the cloth at rest, m.
  [[nodiscard]] double size() const { return length(bounds_.size()); }

 private:
  struct Piece {
    Placement placement;
    Mesh rest;              ///< In the object's space
    Buffer<Vec3> original;  ///< In the world, before any remeshing
    uint32_t first = 0;     ///< The cloth's number for its vertex 0
  };

  cloth::Piece add_piece(const Value& args, ObjectId object);
  void add_pins(const Value& given, size_t piece, const Mesh& in_world);
  void add_seam(const Value& seam, cloth::FabricSetup& setup) const;

  Step& step_;
  double fps_;
  std::vector<ObjectId> objects_;
  std::vector<Piece> pieces_;
  Box bounds_;
  cloth::Fabric fabric_;
  cloth::Surroundings surroundings_;
  std::set<uint32_t> pins_;
  std::optional<Stage> stage_;
  std::optional<cloth::FabricCloth> cloth_;
  int frames_ = 0;
};

}  // namespace moulage::ops
