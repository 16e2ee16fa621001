#pragma once

#include <span>

#include "moulage/cloth/fabric.h"
#include "moulage/ops/operation.h"
#include "moulage/scene/cloth_settings.h"

/// Working with a cloth's settings. Where a vertex has no piece named, it is numbered through all
/// the pieces in order.
namespace moulage::ops {

/// The settings that a mesh has, or else the defaults, brought up to date by refit().
[[nodiscard]] ClothSettings cloth_settings_of(const Scene& scene, ObjectId mesh,
                                              const Context& context);
/// Leaves out the objects that are gone. On a mesh that has gained or lost vertices, each pin and
/// seam goes to the nearest that there are now. A shape that was edited has no earlier rest.
void refit(ClothSettings& settings, const Scene& scene, const Context& context);
/// Keeps the seams of the objects that are among the new pieces too.
void replace_pieces(ClothSettings& settings, std::vector<ClothSettings::Piece> pieces);

/// `settings` with those fields of a step that are given. Meshes are first remeshed, if it has an
/// "edge_length".
[[nodiscard]] ClothSettings read_cloth_settings(Step& step, ClothSettings settings);
/// Those of fabric, gravity, drag, wind and gusts that `args` has.
void read_conditions(const Value& args, ClothSettings& settings);

/// One of a fabric's figures, by its field's name.
struct FabricFigure {
  const char* name;
  std::optional<double> ClothSettings::Fabric::* given;
  double cloth::Fabric::* value;
};
[[nodiscard]] std::span<const FabricFigure> fabric_figures();
[[nodiscard]] cloth::Fabric fabric_of(const ClothSettings& settings, size_t piece);

/// In order.
[[nodiscard]] std::vector<uint32_t> pinned_vertices(const ClothSettings& settings);
/// Those of the vertices that are free become pins that follow that object, or none.
void add_pins(ClothSettings& settings, std::span<const uint32_t> vertices, ObjectId follow);
void remove_pins(ClothSettings& settings, std::span<const uint32_t> vertices);

}  // namespace moulage::ops
